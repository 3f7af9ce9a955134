package io.serac.services;

import java.io.Closeable;
import java.io.IOException;
import java.net.URI;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.aws.s3.S3FileIO;
import org.apache.iceberg.io.FileIO;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.http.apache.ApacheHttpClient;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.S3Object;
import software.amazon.awssdk.services.sts.StsClient;
import software.amazon.awssdk.services.sts.model.Credentials;

/** A real MinIO on loopback, with one bucket. */
public final class Minio implements Closeable {
    private static final String REGION = "us-east-1";

    private final Service service = new Service("minio");
    private final URI endpoint = URI.create("http://%s:%s".formatted(Service.HOST, Service.freePort()));
    private final String bucket;
    private final AwsBasicCredentials keys;
    private final S3Client client;
    // Kept, since one that is garbage collected closes the client
    private final FileIO fileIo;

    public Minio(String bucket, String accessKey, String secretKey) throws IOException, InterruptedException {
        this.bucket = bucket;
        this.keys = AwsBasicCredentials.create(accessKey, secretKey);
        this.client = S3Client.builder()
                .httpClientBuilder(ApacheHttpClient.builder())
                .endpointOverride(endpoint)
                .region(Region.of(REGION))
                .forcePathStyle(true)
                .credentialsProvider(StaticCredentialsProvider.create(keys))
                .build();
        this.fileIo = new S3FileIO(() -> client);
        service.start(
                Map.of(
                        "MINIO_ROOT_USER",
                        accessKey,
                        "MINIO_ROOT_PASSWORD",
                        secretKey,
                        "MINIO_UPDATE",
                        "off",
                        "MINIO_BROWSER",
                        "off",
                        "MINIO_CALLHOME_ENABLE",
                        "off",
                        "HOME",
                        service.folder().toString()),
                List.of(
                        Service.installed("minio/bin/minio").toString(),
                        "server",
                        "data",
                        "--address",
                        endpoint.getAuthority()),
                () -> client.createBucket(request -> request.bucket(bucket)));
    }

    public URI endpoint() {
        return endpoint;
    }

    /** For a Trino catalog. */
    public Map<String, String> catalogProperties() {
        return Map.of(
                "fs.s3.enabled",
                "true",
                "s3.endpoint",
                endpoint.toString(),
                "s3.region",
                REGION,
                "s3.path-style-access",
                "true",
                "s3.aws-access-key",
                keys.accessKeyId(),
                "s3.aws-secret-key",
                keys.secretAccessKey());
    }

    /** Iceberg's own S3 client. */
    public FileIO fileIo() {
        return fileIo;
    }

    /** Credentials from MinIO's token service, under the names with which a REST catalog vends them. */
    Map<String, String> temporaryCredentials() {
        try (StsClient tokens = StsClient.builder()
                .httpClientBuilder(ApacheHttpClient.builder())
                .endpointOverride(endpoint)
                .region(Region.of(REGION))
                .credentialsProvider(StaticCredentialsProvider.create(keys))
                .build()) {
            Credentials issued = tokens.assumeRole(request ->
                            request.roleArn("arn:minio:iam:::role/any").roleSessionName("test"))
                    .credentials();
            return Map.of(
                    "s3.access-key-id", issued.accessKeyId(),
                    "s3.secret-access-key", issued.secretAccessKey(),
                    "s3.session-token", issued.sessionToken());
        }
    }

    List<String> keys(String prefix) {
        return client.listObjectsV2Paginator(request -> request.bucket(bucket).prefix(prefix)).contents().stream()
                .map(S3Object::key)
                .toList();
    }

    @Override
    public void close() throws IOException {
        client.close();
        service.close();
    }
}
