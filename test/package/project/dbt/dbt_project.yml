name: acme
profile: acme
