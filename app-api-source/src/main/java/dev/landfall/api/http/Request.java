package dev.landfall.api.http;

import dev.landfall.api.option.ApiOptions;
import dev.landfall.connector.HttpUrl;
import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.option.EndpointOptions;
import dev.landfall.connector.option.Options;
import java.math.BigDecimal;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.cfg.JsonNodeFeature;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.DecimalNode;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.databind.node.StringNode;

/**
 * What is asked of the API, less its headers and credentials.
 *
 * @param body empty for none
 * @param paramsInBody whether the parameters that Landfall sets go into the body, unless the query has them already
 */
public record Request(Address address, boolean post, String body, boolean paramsInBody) {
    /** Keeps every digit of a number. */
    public static final JsonMapper EXACT = JsonMapper.builder()
            .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
            .disable(JsonNodeFeature.STRIP_TRAILING_BIGDECIMAL_ZEROES)
            .build();

    /** The first request of a pull, as the user gave it. */
    public static Request of(HttpUrl url, Options options) {
        if (options.has(ApiOptions.BODY) && options.has(ApiOptions.BODY_FILE)) {
            throw LandfallException.usage("Give %s or %s, not both.".formatted(ApiOptions.BODY, ApiOptions.BODY_FILE));
        }
        String body = options.get(ApiOptions.BODY)
                .or(() -> options.get(ApiOptions.BODY_FILE)
                        .map(file -> EndpointOptions.readFile(ApiOptions.BODY_FILE, file)))
                .orElse("")
                .strip();
        if (body.isEmpty()
                && options.get(ApiOptions.METHOD).equals(Optional.of(ApiOptions.Method.POST))
                && options.get(ApiOptions.PAGE_PARAM).orElse("").startsWith("$.")) {
            body = "{}";
        }
        boolean inBody = options.get(ApiOptions.PARAMS_IN)
                .map(place -> place == ApiOptions.ParamsIn.BODY)
                .orElse(takesParameters(body));
        if (inBody && body.isEmpty()) {
            body = "{}";
        } else if (inBody && !takesParameters(body)) {
            throw LandfallException.usage(ApiOptions.PARAMS_IN + " body needs a body that is a JSON object or a form.");
        }
        boolean post = options.get(ApiOptions.METHOD)
                .map(ApiOptions.Method.POST::equals)
                .orElse(!body.isEmpty());
        if (!post && !body.isEmpty()) {
            throw LandfallException.usage("A GET has no body. Leave out " + ApiOptions.METHOD + ".");
        }
        Request request = new Request(new Address(url), post, body, inBody);
        if (request.isJson()) {
            request.json();
        }
        return request;
    }

    private static boolean takesParameters(String body) {
        return body.matches("(?s)\\{.*|[\\w.%-][\\w.%\\[\\]-]*=.*");
    }

    private boolean isJson() {
        return body.startsWith("{");
    }

    private ObjectNode json() {
        try {
            return (ObjectNode) EXACT.readTree(body);
        } catch (JacksonException e) {
            // The parser's message would quote the body.
            throw LandfallException.usage("The request's body is not valid JSON. Check its quotes and commas.");
        }
    }

    String contentType() {
        if (isJson() || body.startsWith("[")) {
            return "application/json";
        }
        if (body.startsWith("<")) {
            return "application/xml; charset=utf-8";
        }
        return takesParameters(body) ? "application/x-www-form-urlencoded" : "text/plain; charset=utf-8";
    }

    public Request at(Address other) {
        return new Request(other, post, body, paramsInBody);
    }

    private boolean inQuery(String name) {
        return !name.startsWith("$.")
                && (!paramsInBody || address.parameter(name).isPresent());
    }

    /** A name such as {@code $.variables.after} reaches into a body of JSON. */
    private List<String> steps(String name) {
        if (!name.startsWith("$.")) {
            return List.of(name);
        }
        if (!isJson()) {
            throw LandfallException.usage("The parameter " + name + " needs a " + ApiOptions.BODY + " of JSON.");
        }
        return List.of(name.substring(2).split("\\.", -1));
    }

    public Optional<String> parameter(String name) {
        if (inQuery(name)) {
            return address.parameter(name);
        }
        List<String> steps = steps(name);
        if (!isJson()) {
            return address.withParameters(List.of(body.split("&", -1))).parameter(name);
        }
        JsonNode node = json();
        for (String step : steps) {
            node = node.path(step);
        }
        return node.isValueNode() && !node.isNull() ? Optional.of(node.asString()) : Optional.empty();
    }

    /** The values in the path, the query and the body, as far as they can be told apart without knowing the API. */
    public Set<String> values() {
        return Stream.concat(
                        address.parameters().stream().map(Address::valueOf),
                        Stream.of((address.uri().getPath() + "/" + body).split("[/&=\"{}\\[\\],:<>\\s]+", -1)))
                .collect(Collectors.toSet());
    }

    /** This request with a parameter set, which JSON has without quotes if it is a number. */
    public Request with(String name, String value, boolean number) {
        return with(name, number ? DecimalNode.valueOf(new BigDecimal(value)) : StringNode.valueOf(value));
    }

    /**
     * This request with a parameter set. A number is quoted if the user's body has it so. A query or a form has an object
     * or a list as the text of its JSON.
     */
    public Request with(String name, JsonNode json) {
        String value = json.isContainer() ? EXACT.writeValueAsString(json) : json.asString();
        if (inQuery(name)) {
            return at(address.with(name, value));
        }
        List<String> steps = steps(name);
        if (!isJson()) {
            return withBody(String.join("&", Address.with(List.of(body.split("&", -1)), name, value)));
        }
        ObjectNode root = json();
        ObjectNode parent = root;
        for (String step : steps.subList(0, steps.size() - 1)) {
            parent = parent.get(step) instanceof ObjectNode inner ? inner : parent.putObject(step);
        }
        String last = steps.get(steps.size() - 1);
        parent.set(last, json.isNumber() && parent.path(last).isString() ? StringNode.valueOf(value) : json);
        return withBody(EXACT.writeValueAsString(root));
    }

    private Request withBody(String other) {
        return new Request(address, post, other, paramsInBody);
    }

    @Override
    public String toString() {
        return address.toString();
    }
}
