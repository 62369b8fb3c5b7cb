"""What a traveller does with their own data: standing needs, other devices, export and erasure."""
