---
namespace: pxc
name: k8s
version: 0.2.0
readme: README.md
authors:
  - The pxc.k8s developers
description: Run Galera MySQL clusters on Kubernetes from Percona XtraDB Cluster custom resources.
license:
  - GPL-3.0-or-later
tags: [database, kubernetes, mysql, galera, percona]
dependencies:
  kubernetes.core: ">=5.0.0,<7.0.0"
build_ignore:
  - .*
  - "*.tar.gz"
  - Makefile
  - ansible.cfg
  - lab
  - molecule
  - pyproject.toml
  - requirements-dev.txt
  - tests
  - tools
