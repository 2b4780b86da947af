package dev.landfall.api.http;

import static java.util.Objects.requireNonNullElse;

import dev.landfall.api.option.ApiOptions;
import dev.landfall.connector.Endpoint;
import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.name.Plurals;
import dev.landfall.connector.option.CursorOptions;
import dev.landfall.connector.option.MessageOptions;
import dev.landfall.connector.option.Options;
import dev.landfall.connector.option.SyncOptions;
import dev.landfall.connector.util.Retry;
import java.io.IOException;
import java.net.ConnectException;
import java.net.http.HttpConnectTimeoutException;
import java.nio.channels.UnresolvedAddressException;
import java.security.cert.CertificateException;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import javax.net.ssl.SSLException;

/** Asks an API until it answers: logs in, follows redirects, and waits out its limits and outages. */
public final class Client implements AutoCloseable {
    private static final int MOST_REDIRECTS = 10;
    private static final int QUOTED_BYTES = 1 << 16;
    private static final Set<Integer> REDIRECTS = Set.of(301, 302, 303, 307, 308);
    private static final Set<Integer> PASSING = Set.of(408, 425, 429, 500, 502, 503, 504, 520, 521, 522, 523, 524, 529);

    private final Secrets secrets;
    private final Login login;
    private final HttpTransport wire;
    private final Options options;
    private final Retry retry;
    private final Duration longestWait;
    private final boolean following;
    private boolean answered;
    private volatile Consumer<String> notices = notice -> {};

    public Client(Endpoint endpoint, Request first, Options options) {
        this(endpoint, first, options, new Secrets());
    }

    private Client(Endpoint endpoint, Request first, Options options, Secrets secrets) {
        this(secrets, new Login(endpoint, first, options, secrets), new HttpTransport(options), options);
    }

    private Client(Secrets secrets, Login login, HttpTransport wire, Options options) {
        this.secrets = secrets;
        this.login = login;
        this.wire = wire;
        this.options = options;
        following = options.isOn(CursorOptions.FOLLOW);
        retry = SyncOptions.retry(options);
        longestWait = following && !options.has(ApiOptions.MAX_WAIT)
                ? Duration.ofDays(1)
                : options.value(ApiOptions.MAX_WAIT);
    }

    /** One with the same connections and token, which can be closed by itself. */
    public Client reopened() {
        return new Client(secrets, login, new HttpTransport(wire), options);
    }

    public void tellWaits(Consumer<String> listener) {
        notices = listener;
    }

    /** Returns the last reply, whatever its status, unless that reports a temporary problem which has not passed. */
    public Reply fetch(Request request, Spool spool) {
        return fetch(request, spool, true);
    }

    /** For a page that may not exist, which some servers answer with an error of their own. */
    public Reply probe(Request request, Spool spool) {
        return fetch(request, spool, false);
    }

    private Reply fetch(Request first, Spool spool, boolean expected) {
        Request request = first;
        boolean renewed = false;
        for (int hops = 0; hops <= MOST_REDIRECTS; hops++) {
            Address address = request.address();
            Tokens.Sender sender = (asked, headers) -> persist(asked, () -> headers, spool, true);
            Reply reply = persist(login.sign(request), () -> login.headers(address, sender), spool, expected);
            Optional<String> location = reply.header("Location");
            if (reply.status() == 401 && !renewed && login.isHome(address) && login.renew()) {
                renewed = true;
            } else if (REDIRECTS.contains(reply.status()) && location.isPresent()) {
                Address next = address.resolve(location.get());
                boolean toResult = reply.status() == 303 || (reply.status() == 302 && !login.isHome(next));
                request = toResult ? new Request(next, false, "", false) : request.at(next);
            } else {
                return reply;
            }
        }
        throw LandfallException.failed(first + " redirects more than " + MOST_REDIRECTS + " times. Check the URL.");
    }

    private Reply persist(Request request, Supplier<Map<String, String>> headers, Spool spool, boolean expected) {
        long start = spool.size();
        Retry.Attempts attempts = retry.start();
        while (true) {
            boolean last = !attempts.canRetry();
            Duration wait = attempts.countFailure();
            String problem;
            try {
                Reply reply = wire.exchange(request, headers.get(), spool);
                answered = true;
                Optional<Duration> asked = reply.retryAfter();
                boolean passing = PASSING.contains(reply.status()) || (reply.status() == 403 && asked.isPresent());
                if (!passing || (!expected && reply.status() == 500)) {
                    return reply;
                }
                problem = said(reply);
                if (asked.isPresent() && asked.get().compareTo(longestWait) > 0) {
                    throw giveUp("%s It wants a pause of %s, which is more than %s allows."
                            .formatted(problem, HttpTransport.shown(asked.get()), ApiOptions.MAX_WAIT));
                }
                wait = asked.orElse(wait);
            } catch (IOException e) {
                problem = unreachable(request, e);
            }
            spool.rewind(start);
            if (last) {
                if (following) {
                    // The next poll must not come sooner than the server asked.
                    pause(problem, wait);
                }
                throw giveUp("%s It was asked %s; try later, or raise %s."
                        .formatted(problem, Plurals.counted(attempts.failures(), "time"), SyncOptions.RETRIES));
            }
            pause(problem, wait);
        }
    }

    private void pause(String problem, Duration wait) {
        if (!wait.isZero()) {
            notices.accept("%s Trying again in %s.".formatted(problem, HttpTransport.shown(wait)));
            wire.pause(wait);
        }
    }

    /** Says what went wrong, or throws if asking again is pointless. */
    private String unreachable(Request request, IOException failure) {
        boolean unknownHost = false;
        for (Throwable link = failure; link != null; link = link.getCause()) {
            if (link instanceof CertificateException) {
                throw LandfallException.usage(
                        "The certificate of %s is not trusted: %s. If a private CA issued it, give %s."
                                .formatted(request.address().origin(), link.getMessage(), MessageOptions.TLS_CA));
            }
            unknownHost |= link instanceof UnresolvedAddressException;
        }
        boolean connecting = failure instanceof ConnectException || failure instanceof HttpConnectTimeoutException;
        String why = unknownHost
                ? "its host's name is unknown"
                : connecting
                        ? "no connection could be made"
                        : quote(requireNonNullElse(failure.getMessage(), "the connection was lost"));
        String problem = request + " did not answer: " + why + ".";
        if (!answered && (connecting || failure instanceof SSLException)) {
            throw giveUp(problem + " Check the URL, and the way there from this machine.");
        }
        return problem;
    }

    /** A run that must end would otherwise start the whole pull again, as often as this request was made. */
    public LandfallException giveUp(String why) {
        return following ? LandfallException.retryable(why) : LandfallException.failed(why);
    }

    /** The failure that a reply with a bad status amounts to. */
    public LandfallException refusal(Reply reply) {
        if (!login.isHome(reply.address())) {
            return LandfallException.failed(
                    said(reply)
                            + " The API pointed to this other origin, which gets no credentials. If you trust it, name it as the source.");
        }
        return switch (reply.status()) {
            case 401, 403 ->
                LandfallException.usage(said(reply) + " Check the source's password, key or token, its rights, and "
                        + ApiOptions.AUTH + ".");
            default -> LandfallException.failed(said(reply) + " Check the URL and the request.");
        };
    }

    private String said(Reply reply) {
        String text = reply.mediaType().contains("html") ? "" : quote(reply.start(QUOTED_BYTES, null));
        return "%s answered HTTP %s%s.".formatted(reply, reply.status(), text.isEmpty() ? "" : " (" + text + ")");
    }

    /** What the server has sent, short and without any secret that it echoes. */
    public String quote(String text) {
        return secrets.quote(text);
    }

    @Override
    public void close() {
        wire.close();
    }
}
