"""The formats of shards. The parent divides a shard into chunks; a worker reads a chunk's rows and packs new ones."""
