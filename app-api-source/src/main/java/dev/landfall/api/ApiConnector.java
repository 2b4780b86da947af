package dev.landfall.api;

import dev.landfall.api.http.Client;
import dev.landfall.api.http.Reply;
import dev.landfall.api.http.Request;
import dev.landfall.api.http.Spool;
import dev.landfall.api.option.ApiOptions;
import dev.landfall.connector.Endpoint;
import dev.landfall.connector.HttpUrl;
import dev.landfall.connector.option.CursorOptions;
import dev.landfall.connector.option.MessageOptions;
import dev.landfall.connector.option.Option;
import dev.landfall.connector.option.Options;
import dev.landfall.connector.option.SourceOptions;
import dev.landfall.connector.option.SyncOptions;
import dev.landfall.connector.option.WriteOptions;
import dev.landfall.connector.source.Source;
import dev.landfall.connector.source.SourceCapabilities;
import dev.landfall.connector.source.SourceCapabilities.Feature;
import dev.landfall.connector.source.SourceConnector;
import dev.landfall.formats.model.Model;
import dev.landfall.formats.option.FormatOptions;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/** Serves {@code http://} and {@code https://}. */
public final class ApiConnector implements SourceConnector {
    public static final List<Option<?>> OPTIONS = Stream.of(
                    ApiOptions.ALL,
                    FormatOptions.ALL,
                    MessageOptions.TLS,
                    List.<Option<?>>of(
                            WriteOptions.ALLOW_EMPTY,
                            SourceOptions.USER,
                            CursorOptions.CURSOR,
                            CursorOptions.START_FROM,
                            CursorOptions.LOOK_BACK,
                            SyncOptions.RETRIES))
            .flatMap(List::stream)
            .toList();

    /** A stream opens its source for each poll, which must not cost a new connection and a new token. */
    private final Map<List<Object>, Client> clients = new ConcurrentHashMap<>();

    @Override
    public List<String> schemes() {
        return HttpUrl.SCHEMES;
    }

    @Override
    public String description() {
        return "An HTTP API that answers in JSON, XML or CSV, page by page.";
    }

    @Override
    public String example() {
        return "https://api.example.com/orders warehouse --paging page --key id";
    }

    @Override
    public SourceCapabilities capabilities() {
        return SourceCapabilities.of(Feature.OWN_POSITION);
    }

    @Override
    public List<Option<?>> options() {
        return OPTIONS;
    }

    /** Checks the options, and leaves connecting to the first pull: an API has no request that costs nothing. */
    @Override
    public Source open(Endpoint endpoint, Options options) {
        HttpUrl url = HttpUrl.parse(endpoint.driverUrl());
        Request request = Request.of(url, options);
        Client client =
                clients.computeIfAbsent(List.of(endpoint, options), job -> new Client(endpoint, request, options));
        return new ApiSource(url, request, client.reopened(), withModelsKey(options));
    }

    private static Options withModelsKey(Options options) {
        Model model = FormatOptions.settings(options).model();
        return model == null || options.has(SyncOptions.KEY) ? options : options.with(SyncOptions.KEY, model.key());
    }

    @Override
    public String check(Endpoint endpoint, Options options) {
        Request request = Request.of(HttpUrl.parse(endpoint.driverUrl()), options);
        try (Client client = new Client(endpoint, request, options.with(SyncOptions.RETRIES, List.of("0")));
                Spool spool = new Spool()) {
            Reply reply = client.fetch(request, spool);
            if (!reply.isGood()) {
                throw client.refusal(reply);
            }
            return request + " answers a GET with HTTP " + reply.status() + ".";
        }
    }
}
