# A lakehouse to try Serac on: three Trino nodes, MinIO, a REST catalog and Superset. Run `mvn package -DskipTests` first.
# Its passwords are public, so its ports are published on loopback only.
name: serac

x-trino-environment: &trino-environment
  TRINO_COORDINATOR: "false"
  REST_CATALOG_URI: http://catalog:8181
  S3_ENDPOINT: http://minio:9000
  S3_ACCESS_KEY: &access-key serac
  S3_SECRET_KEY: &secret-key serac-example

x-trino: &trino
  build: .
  mem_limit: 4g
  environment: *trino-environment
  volumes:
    - ./etc/cluster/config.properties:/etc/trino/config.properties:ro
    - ./etc/cluster/catalog/serac.properties:/etc/trino/catalog/serac.properties:ro
    - ./etc/catalog/tpch.properties:/etc/trino/catalog/tpch.properties:ro
  depends_on:
    - catalog

services:
  coordinator:
    <<: *trino
    environment:
      <<: *trino-environment
      TRINO_COORDINATOR: "true"
    ports:
      - 127.0.0.1:8080:8080

  worker-1: *trino

  worker-2: *trino

  minio:
    image: quay.io/minio/minio:RELEASE.2025-09-07T16-13-09Z
    entrypoint: [sh, -c, "mkdir -p /data/warehouse && exec minio server /data"]
    environment:
      MINIO_ROOT_USER: *access-key
      MINIO_ROOT_PASSWORD: *secret-key
      MINIO_UPDATE: "off"
    ports:
      - 127.0.0.1:9000:9000

  catalog:
    image: apache/iceberg-rest-fixture:1.10.0
    environment:
      CATALOG_WAREHOUSE: s3://warehouse/
      CATALOG_IO__IMPL: org.apache.iceberg.aws.s3.S3FileIO
      CATALOG_S3_ENDPOINT: http://minio:9000
      CATALOG_S3_PATH__STYLE__ACCESS: "true"
      AWS_REGION: us-east-1
      AWS_ACCESS_KEY_ID: *access-key
      AWS_SECRET_ACCESS_KEY: *secret-key
    ports:
      - 127.0.0.1:8181:8181
    depends_on:
      - minio

  demo-data:
    image: trinodb/trino:483
    command: [trino, --server, "http://coordinator:8080", --catalog, serac, --file, /load.sql]
    volumes:
      - ./etc/demo/load.sql:/load.sql:ro
    depends_on:
      coordinator:
        condition: service_healthy
      worker-1:
        condition: service_healthy
      worker-2:
        condition: service_healthy

  superset:
    image: apache/superset:4.1.2
    command: [sh, -c, "pip install --user trino==0.333.0 && exec /etc/superset/run"]
    environment:
      SUPERSET_BIND: 0.0.0.0:8088
      SUPERSET_ADMIN_PASSWORD: admin
      TRINO_URI: trino://superset@coordinator:8080/serac
    volumes:
      - ./etc/superset:/etc/superset:ro
    ports:
      - 127.0.0.1:8088:8088
    depends_on:
      demo-data:
        condition: service_completed_successfully
