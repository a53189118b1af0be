apiVersion: v2
name: shardwatch
description: Warns before a MongoDB shard gets hot.
type: application
version: 0.4.0
appVersion: 0.4.0
