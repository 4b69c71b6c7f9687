#!/bin/sh
exec cp --recursive --remove-destination /usr/share/pxc/haproxy/* /opt/percona/
