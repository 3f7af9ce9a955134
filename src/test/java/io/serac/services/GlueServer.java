package io.serac.services;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.Closeable;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** moto's Glue on loopback, behind a proxy that adds what moto lacks: it compares VersionId, and pages listings. */
final class GlueServer implements Closeable {
    static final String REGION = "eu-west-1";

    private static final ObjectMapper JSON = new ObjectMapper();
    private static final String CONTENT_TYPE = "application/x-amz-json-1.1";
    private static final int PAGE_SIZE = 3;

    private final Service moto = new Service("moto");
    private final int motoPort = Service.freePort();
    private final HttpClient client =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private final ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor();
    private final HttpServer proxy;
    private volatile Interceptor interceptor = this::answer;

    record Request(String operation, JsonNode body, String authorization) {}

    record Answer(int status, JsonNode body) {
        static Answer error(int status, String code) {
            return new Answer(
                    status, JSON.createObjectNode().put("__type", code).put("Message", "Told: " + code));
        }
    }

    /** Sees each request first. If it throws, the connection ends without an answer. */
    interface Interceptor {
        Answer handle(Request request) throws IOException;
    }

    GlueServer() throws IOException, InterruptedException {
        moto.start(
                Map.of(),
                List.of(
                        Service.installed("moto/bin/moto_server").toString(),
                        "--host",
                        Service.HOST,
                        "--port",
                        Integer.toString(motoPort)),
                () -> call("GetDatabases", "{}"));
        proxy = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0, "/", this::serve);
        proxy.setExecutor(threads);
        proxy.start();
    }

    /** What both connectors take. Tables lie on the local disk. */
    Map<String, String> catalogProperties() {
        return Map.of(
                "iceberg.catalog.type",
                "glue",
                "hive.metastore.glue.endpoint-url",
                "http://%s:%s".formatted(Service.HOST, proxy.getAddress().getPort()),
                "hive.metastore.glue.region",
                REGION,
                "hive.metastore.glue.aws-access-key",
                "static-key",
                "hive.metastore.glue.aws-secret-key",
                "static-secret",
                "hive.metastore.glue.default-warehouse-dir",
                "local:///warehouse",
                "fs.local.enabled",
                "true",
                "local.location",
                root().toString());
    }

    Path root() {
        return moto.folder();
    }

    /** Also the address of its token service. */
    String motoUri() {
        return "http://%s:%s".formatted(Service.HOST, motoPort);
    }

    void intercept(Interceptor interceptor) {
        this.interceptor = interceptor;
    }

    /** A request of another program. */
    JsonNode call(String operation, String json) throws IOException {
        Answer answer = forward(operation, JSON.readTree(json));
        if (answer.status() != 200) {
            throw new IOException(answer.toString());
        }
        return answer.body();
    }

    /** Answers as Glue would. */
    synchronized Answer answer(Request request) throws IOException {
        JsonNode body = request.body();
        if (request.operation().equals("UpdateTable") && body.has("VersionId")) {
            ObjectNode name = JSON.createObjectNode()
                    .put("DatabaseName", body.get("DatabaseName").asText())
                    .put("Name", body.at("/TableInput/Name").asText());
            Answer current = forward("GetTable", name);
            if (current.status() == 200
                    && !current.body().at("/Table/VersionId").equals(body.get("VersionId"))) {
                return Answer.error(400, "ConcurrentModificationException");
            }
        }
        Answer answer = forward(request.operation(), body);
        for (String list : List.of("DatabaseList", "TableList")) {
            if (answer.body().get(list) instanceof ArrayNode all) {
                return new Answer(200, page(list, all, body.path("NextToken").asText()));
            }
        }
        return answer;
    }

    @Override
    public void close() throws IOException {
        proxy.stop(0);
        threads.shutdownNow();
        client.shutdownNow();
        moto.close();
    }

    private static JsonNode page(String list, ArrayNode all, String after) {
        List<JsonNode> rest = all.valueStream()
                .filter(item -> nameOf(item).compareTo(after) > 0)
                .sorted((left, right) -> nameOf(left).compareTo(nameOf(right)))
                .toList();
        ObjectNode page = JSON.createObjectNode();
        page.putArray(list).addAll(rest.subList(0, Math.min(PAGE_SIZE, rest.size())));
        return rest.size() > PAGE_SIZE ? page.put("NextToken", nameOf(rest.get(PAGE_SIZE - 1))) : page;
    }

    private static String nameOf(JsonNode item) {
        return item.get("Name").asText();
    }

    private void serve(HttpExchange exchange) throws IOException {
        try (exchange) {
            Answer answer = interceptor.handle(new Request(
                    exchange.getRequestHeaders().getFirst("X-Amz-Target").replace("AWSGlue.", ""),
                    JSON.readTree(exchange.getRequestBody()),
                    exchange.getRequestHeaders().getFirst("Authorization")));
            byte[] body = JSON.writeValueAsBytes(answer.body());
            exchange.getResponseHeaders().set("Content-Type", CONTENT_TYPE);
            exchange.sendResponseHeaders(answer.status(), body.length);
            exchange.getResponseBody().write(body);
        }
    }

    private Answer forward(String operation, JsonNode body) throws IOException {
        HttpRequest request = HttpRequest.newBuilder(URI.create(motoUri()))
                .header("X-Amz-Target", "AWSGlue." + operation)
                .header("Content-Type", CONTENT_TYPE)
                // moto takes the service and the region from here, and checks no signature
                .header(
                        "Authorization",
                        "AWS4-HMAC-SHA256 Credential=static-key/20260101/%s/glue/aws4_request, SignedHeaders=host, Signature=0"
                                .formatted(REGION))
                .POST(HttpRequest.BodyPublishers.ofString(body.toString()))
                .build();
        try {
            HttpResponse<String> response = client.send(request, HttpResponse.BodyHandlers.ofString());
            return new Answer(
                    response.statusCode(), JSON.readTree(response.body().isBlank() ? "{}" : response.body()));
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException();
        }
    }
}
