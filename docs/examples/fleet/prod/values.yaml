network: prod-b2c8d-network  # from the installer
