#!/bin/sh
exec python3 -m pxc_image.restore claim "$@"
