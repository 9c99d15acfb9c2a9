# AWS's own command line, and an emulator for it to call. Only `./dev test` fetches them.
name: clustermark-clouds
channels:
  - conda-forge
  - nodefaults
dependencies:
  - awscli >=2.15,<3
  - flask >=3,<4
  - flask-cors >=4
  - moto >=5.1,<6
