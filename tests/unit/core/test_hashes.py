"""The expected digests were printed by Go's own fmt, encoding/json, crypto/md5 and hash/fnv."""

import pytest
from ansible_collections.pxc.k8s.plugins.module_utils._base.objects import encode_data
from ansible_collections.pxc.k8s.plugins.module_utils._core.manifests.hashes import (
    cluster_hash,
    configuration_hash,
    secret_hash,
)


def secret(values):
    return {"kind": "Secret", "data": encode_data(values)}


def config_map(data, binary=None):
    return {"kind": "ConfigMap", "data": data, "binaryData": binary}


@pytest.mark.parametrize(
    ("source", "digest"),
    [
        (None, "d41d8cd98f00b204e9800998ecf8427e"),
        (config_map({}), "99914b932bd37a50b983c5e7c90ae93b"),
        (
            config_map({"init.cnf": "[mysqld]\nmax_connections=250\n"}),
            "7bde94cbb77d64b7fa03a888801c1b26",
        ),
        (
            config_map({"b": '<a> & "é" \\ \t\r\x01\x7f\u2028😀', "B": ""}, {"z": "AP8="}),
            "3815daec1583c0d001d8e2c0f590604c",
        ),
        (secret({"init.cnf": b"[mysqld]\n", "a": b""}), "5003de7b5d9743ee02ba487c4a253f56"),
        (
            {"kind": "Secret", "stringData": {"init.cnf": "[mysqld]\n", "a": ""}},
            "5003de7b5d9743ee02ba487c4a253f56",
        ),
    ],
)
def test_configuration_hash(source, digest):
    assert configuration_hash(source) == digest


@pytest.mark.parametrize(
    ("values", "digest"),
    [
        ({}, "84e30c3f5b8585229474fd7e09d832a1"),
        ({"tls.key": b"key", "ca.crt": b"\0\xff", "Z": b""}, "10f70b75fe770b7985a66792d461fb3a"),
    ],
)
def test_secret_hash(values, digest):
    assert secret_hash(secret(values)) == digest


def test_cluster_hash_is_the_first_seven_digits():
    assert cluster_hash("0b1e4a52-7c3d-4f6e-9a8b-2d5c6e7f8091") == "2957308"
