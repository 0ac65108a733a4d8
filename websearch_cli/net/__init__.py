"""Everything that touches the network: HTTP, TLS, proxies, deadlines and the address guard."""
