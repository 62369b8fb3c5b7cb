"""How well the rankers do on Entree's restaurants and logs, and with simulated travellers."""
