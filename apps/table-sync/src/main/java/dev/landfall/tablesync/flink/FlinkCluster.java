package dev.landfall.tablesync.flink;

import static java.util.stream.Collectors.joining;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.engine.options.FlinkOptions;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.ConnectException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublisher;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpTimeoutException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.JsonNodeFactory;

/**
 * A client for the REST API of a session cluster. The JobManager builds the job from the jar that it is sent, so the
 * client needs none of Flink's libraries.
 */
final class FlinkCluster {
    private static final Duration QUICK = Duration.ofSeconds(10);
    private static final Duration SLOW = Duration.ofMinutes(3);
    private static final int NOT_FOUND = 404;

    /** Matches a failure as the job's workers report it. */
    private static final Pattern OURS = Pattern.compile("\\[landfall (\\w+)] (.*)");

    /**
     * How a job stands.
     *
     * @param state Flink's word for it
     * @param running the tasks that have a slot
     * @param waiting the tasks that have none yet
     */
    record JobState(String state, int running, int waiting) {
        static final JobState UNKNOWN = new JobState("UNKNOWN", 0, 0);

        boolean isOver() {
            return Set.of("FINISHED", "CANCELED", "FAILED", UNKNOWN.state).contains(state);
        }
    }

    private record Reply(int status, JsonNode body) {}

    private final String url;
    private final HttpClient http = HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .connectTimeout(QUICK)
            .build();

    FlinkCluster(String url) {
        this.url = url;
    }

    /** Fails unless the cluster answers, and could run the job. */
    void check() {
        JsonNode config = send("GET", "/config").body();
        String version = config.path("flink-version").asString("");
        if (version.isEmpty()) {
            throw LandfallException.usage(
                    "%s does not answer as Flink does. Give %s the JobManager's REST address, whose port is usually 8081."
                            .formatted(url, FlinkOptions.URL));
        } else if (!version.startsWith("2.")) {
            throw LandfallException.usage(
                    "The cluster at %s runs Flink %s, and Landfall's job is built for Flink 2. Use a cluster of that version."
                            .formatted(url, version));
        } else if (!config.path("features").path("web-submit").asBoolean(true)) {
            throw takesNoJars();
        }
    }

    private LandfallException takesNoJars() {
        return LandfallException.usage(
                "The cluster at " + url + " takes no jars. Use a session cluster that has web.submit.enable: true.");
    }

    String slots() {
        JsonNode overview = expect(send("GET", "/overview"));
        return "%s of the cluster's %s slots are free"
                .formatted(
                        overview.path("slots-available").asInt(0),
                        overview.path("slots-total").asInt(0));
    }

    void submit(Path jar, String jobId, int parallelism, List<String> arguments) {
        String uploaded = "/jars/" + upload(jar);
        try {
            byte[] run = JsonMapper.shared()
                    .writeValueAsBytes(
                            Map.of("jobId", jobId, "parallelism", parallelism, "programArgsList", arguments));
            expect(send("POST", uploaded + "/run", "application/json", BodyPublishers.ofByteArray(run), SLOW));
        } finally {
            send("DELETE", uploaded);
        }
    }

    private String upload(Path jar) {
        String boundary = UUID.randomUUID().toString();
        String head =
                "--" + boundary + "\r\nContent-Disposition: form-data; name=\"jarfile\"; filename=\"landfall.jar\"\r\n"
                        + "Content-Type: application/java-archive\r\n\r\n";
        try {
            BodyPublisher form = BodyPublishers.concat(
                    BodyPublishers.ofString(head),
                    BodyPublishers.ofFile(jar),
                    BodyPublishers.ofString("\r\n--" + boundary + "--\r\n"));
            Reply reply = send("POST", "/jars/upload", "multipart/form-data; boundary=" + boundary, form, SLOW);
            if (reply.status() == NOT_FOUND) {
                throw takesNoJars();
            }
            return expect(reply).path("filename").asString("").replaceFirst(".*[/\\\\]", "");
        } catch (FileNotFoundException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Asks for the job's own status, because the cluster caches its list of jobs for seconds. */
    JobState state(String jobId) {
        Reply status = send("GET", "/jobs/" + jobId + "/status");
        if (status.status() == NOT_FOUND) {
            return JobState.UNKNOWN;
        }
        JobState bare = new JobState(expect(status).path("status").asString(""), 0, 0);
        if (bare.isOver()) {
            return bare;
        }
        int running = 0;
        int waiting = 0;
        for (JsonNode vertex : send("GET", "/jobs/" + jobId).body().path("vertices")) {
            JsonNode tasks = vertex.path("tasks");
            running += count(tasks, "DEPLOYING", "INITIALIZING", "RUNNING");
            waiting += count(tasks, "CREATED", "SCHEDULED");
        }
        return new JobState(bare.state(), running, waiting);
    }

    private static int count(JsonNode tasks, String... states) {
        return Stream.of(states).mapToInt(state -> tasks.path(state).asInt(0)).sum();
    }

    /** Cancels a job, unless it has ended or is unknown. */
    void cancel(String jobId) {
        send("PATCH", "/jobs/" + jobId + "?mode=cancel");
    }

    /** Returns why a job has failed, or nothing if the cluster's cache does not show that yet. */
    Optional<LandfallException> failure(String jobId) {
        JsonNode latest = send("GET", "/jobs/" + jobId + "/exceptions")
                .body()
                .path("exceptionHistory")
                .path("entries")
                .path(0);
        return Optional.of(latest.path("stacktrace").asString(""))
                .filter(trace -> !trace.isEmpty())
                .map(trace -> explain("The Flink job " + jobId + " failed: ", trace));
    }

    private JsonNode expect(Reply reply) {
        if (reply.status() / 100 == 2) {
            return reply.body();
        }
        String errors = reply.body()
                .path("errors")
                .valueStream()
                .map(JsonNode::asString)
                .collect(joining("\n"));
        LandfallException refusal =
                explain("The cluster at " + url + " answered with status " + reply.status() + ": ", errors);
        // The cluster answers 503 while it elects a leader.
        throw reply.status() == 503 ? LandfallException.retryable(refusal.getMessage()) : refusal;
    }

    private LandfallException explain(String lead, String trace) {
        Matcher ours = OURS.matcher(trace);
        if (ours.find()) {
            return new LandfallException(LandfallException.Kind.valueOf(ours.group(1)), ours.group(2), null);
        } else if (trace.contains("UnsupportedClassVersionError")) {
            return LandfallException.usage(
                    "The cluster at " + url + " runs on an old Java. Landfall needs 17 or later there.");
        }
        String cause = trace.lines()
                .reduce((found, line) -> line.startsWith("Caused by: ") ? line : found)
                .orElse("no reason given");
        return LandfallException.failed(lead + cause.replaceFirst("^Caused by: ", ""));
    }

    private Reply send(String method, String path) {
        return send(method, path, "application/json", BodyPublishers.noBody(), QUICK);
    }

    private Reply send(String method, String path, String type, BodyPublisher body, Duration timeout) {
        try {
            HttpResponse<String> response = http.send(
                    HttpRequest.newBuilder(URI.create(url + path))
                            .method(method, body)
                            .header("Content-Type", type)
                            .timeout(timeout)
                            .build(),
                    HttpResponse.BodyHandlers.ofString());
            return new Reply(response.statusCode(), parse(response.body()));
        } catch (IOException e) {
            String cause = e instanceof ConnectException
                    ? "no connection could be made"
                    : e instanceof HttpTimeoutException ? "no answer in time" : String.valueOf(e.getMessage());
            throw LandfallException.retryable(
                    "Cannot reach the Flink cluster at %s: %s. Check %s, and that its JobManager runs."
                            .formatted(url, cause, FlinkOptions.URL));
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw LandfallException.retryable("The run was stopped.");
        }
    }

    private static JsonNode parse(String body) {
        try {
            return JsonMapper.shared().readTree(body);
        } catch (JacksonException e) {
            return JsonNodeFactory.instance.missingNode();
        }
    }
}
