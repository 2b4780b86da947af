package dev.landfall.engine.alert;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.landfall.engine.report.Printable;
import java.io.ByteArrayOutputStream;
import java.net.URI;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Collects the start of a receiver's reply, since chat servers refuse a message in its body and still answer 200. */
final class WebhookReply implements Consumer<Optional<byte[]>> {
    private static final int MOST_BYTES = 64 * 1024;
    private static final int SHOWN_CHARACTERS = 200;

    /** A shorter part of a URL is no secret, and may be an ordinary word. */
    private static final int SECRET_CHARACTERS = 6;

    /** DingTalk and WeCom have errcode, and Feishu has code or StatusCode. Other receivers repeat the HTTP status. */
    private static final List<String> CODES =
            List.of("errcode", "code", "StatusCode", "statusCode", "error_code", "errorCode");

    /** Teams says this in plain text. */
    private static final Pattern PLAIN_REFUSAL = Pattern.compile(
            "(?i)\\s*(webhook message delivery failed|microsoft teams endpoint returned|error\\b|invalid)");

    private final ByteArrayOutputStream bytes = new ByteArrayOutputStream();

    @Override
    public synchronized void accept(Optional<byte[]> part) {
        part.ifPresent(some -> bytes.write(some, 0, Math.min(some.length, MOST_BYTES - bytes.size())));
    }

    /** What the receiver said, if that is a refusal. It may quote its URL, of which no part is given back. */
    synchronized Optional<String> refusal(URI url) {
        String text = bytes.toString(UTF_8).strip();
        try {
            JsonNode json = JsonMapper.shared().readTree(text);
            if (!refuses(json)) {
                return Optional.empty();
            }
            text = json.properties().stream()
                    .map(field -> field.getKey() + " " + plain(field.getValue()))
                    .collect(joining(", "));
        } catch (JacksonException notJson) {
            if (!PLAIN_REFUSAL.matcher(text).lookingAt()) {
                return Optional.empty();
            }
        }
        for (String part : secretParts(url)) {
            text = text.replace(part, "***");
        }
        return Optional.of(Printable.cut(text, SHOWN_CHARACTERS));
    }

    private static String plain(JsonNode value) {
        return value.isString() ? value.asString() : value.toString();
    }

    private static boolean refuses(JsonNode reply) {
        JsonNode error = reply.path("error");
        return CODES.stream().map(code -> plain(reply.path(code))).anyMatch(WebhookReply::isFailure)
                || plain(reply.path("status")).matches("(?i)error|fail|failed|failure|[45]\\d\\d")
                || Stream.of("ok", "success")
                        .anyMatch(flag -> plain(reply.path(flag)).equals("false"))
                || !reply.path("errors").isEmpty()
                || (error.isValueNode() ? !plain(error).matches("(?i)|null|false|0|none|ok") : !error.isEmpty());
    }

    private static boolean isFailure(String code) {
        return code.matches("-?\\d+") && !code.matches("0+|2\\d\\d");
    }

    /** The longest come first, since one may hold another. */
    private static List<String> secretParts(URI url) {
        return Stream.of(url.getHost(), url.getRawPath(), url.getPath(), url.getRawQuery(), url.getQuery())
                .filter(Objects::nonNull)
                .flatMap(whole -> Stream.of(whole.split("[/&=:]", -1)))
                .filter(part -> part.length() >= SECRET_CHARACTERS)
                .sorted(Comparator.comparingInt(String::length).reversed())
                .toList();
    }
}
