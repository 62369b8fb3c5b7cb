"""The one reader and the one safe writer of CSV and XLSX, with no Django."""
