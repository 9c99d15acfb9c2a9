# AWS's own command line with an emulator for it to call, and pre-commit.
name: clustermark-test
channels:
  - conda-forge
  - nodefaults
dependencies:
  - awscli >=2.15,<3
  - flask >=3,<4
  - flask-cors >=4
  - moto >=5.1,<6
  - pre-commit >=3.5,<5
