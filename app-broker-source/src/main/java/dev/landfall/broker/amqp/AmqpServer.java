package dev.landfall.broker.amqp;

import static java.util.Objects.requireNonNullElse;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.Address;
import com.rabbitmq.client.AuthenticationFailureException;
import com.rabbitmq.client.Connection;
import com.rabbitmq.client.ConnectionFactory;
import com.rabbitmq.client.Method;
import com.rabbitmq.client.ShutdownSignalException;
import com.rabbitmq.client.impl.FrameHandler;
import com.rabbitmq.client.impl.FrameHandlerFactory;
import com.rabbitmq.client.impl.SocketFrameHandlerFactory;
import dev.landfall.broker.BrokerUrl;
import dev.landfall.connector.Endpoint;
import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.option.MessageOptions;
import dev.landfall.connector.option.Options;
import dev.landfall.connector.util.Tls;
import dev.landfall.messages.OversizedBody;
import java.io.IOException;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.TimeoutException;
import java.util.stream.Stream;
import javax.net.ssl.SSLHandshakeException;

/** How a broker is reached, and its failures in the user's words. */
final class AmqpServer {
    private static final int PATIENCE_MILLIS = 10_000;

    private final BrokerUrl url;
    private final ConnectionFactory factory;

    AmqpServer(Endpoint endpoint, Options options) {
        url = BrokerUrl.of(endpoint, options, endpoint.scheme().equals("amqps") ? 5671 : 5672, List.of());
        factory = bounded(OversizedBody.limit(options));
        Optional.ofNullable(url.user()).ifPresent(factory::setUsername);
        Optional.ofNullable(endpoint.password()).ifPresent(factory::setPassword);
        factory.setVirtualHost(url.path().isEmpty() ? "/" : url.path());
        // The client's own recovery would hide that what is unacknowledged comes again.
        factory.setAutomaticRecoveryEnabled(false);
        factory.setConnectionTimeout(PATIENCE_MILLIS);
        factory.setChannelRpcTimeout(2 * PATIENCE_MILLIS);
        factory.setRequestedHeartbeat(20);
        // Its own limit would drop the connection, again and again.
        factory.setMaxInboundMessageBodySize(Integer.MAX_VALUE);
        if (url.secure()) {
            factory.useSslProtocol(Tls.context(options));
            factory.enableHostnameVerification();
        }
    }

    private static ConnectionFactory bounded(int messageBytes) {
        return new ConnectionFactory() {
            @Override
            protected synchronized FrameHandlerFactory createFrameHandlerFactory() {
                return new SocketFrameHandlerFactory(
                        getConnectionTimeout(), getSocketFactory(), getSocketConfigurator(), isSSL()) {
                    @Override
                    public FrameHandler create(Socket socket) throws IOException {
                        return new BoundedFrames(socket, messageBytes);
                    }
                };
            }
        };
    }

    /** A broker has no id that its clients can see, and its hosts have aliases. */
    String origin() {
        return "AMQP virtual host " + factory.getVirtualHost();
    }

    Connection connect() throws IOException {
        try {
            return factory.newConnection(
                    new OnReadingThread(),
                    url.servers().stream().map(Address::parseAddress).toList(),
                    "landfall");
        } catch (TimeoutException e) {
            throw new SocketTimeoutException("it did not answer in time");
        }
    }

    String test() {
        try (Connection connection = connect()) {
            return "Logged in as %s, to the virtual host %s of %s."
                    .formatted(
                            factory.getUsername(),
                            factory.getVirtualHost(),
                            connection.getServerProperties().get("product"));
        } catch (IOException | ShutdownSignalException e) {
            throw failure(e);
        }
    }

    LandfallException failure(Exception error) {
        Throwable cause = error.getCause() instanceof ShutdownSignalException signal ? signal : error;
        Method reason = cause instanceof ShutdownSignalException signal ? signal.getReason() : null;
        if (reason instanceof AMQP.Channel.Close close) {
            return refusal(close.getReplyCode(), close.getReplyText());
        } else if (reason instanceof AMQP.Connection.Close close) {
            return refusal(close.getReplyCode(), close.getReplyText());
        } else if (error instanceof Consumers.Cancelled) {
            return LandfallException.retryable("The broker %s %s.".formatted(url, error.getMessage()));
        } else if (error instanceof AuthenticationFailureException) {
            return LandfallException.usage("The broker %s refuses the login of %s. Check the user and the password."
                    .formatted(url, factory.getUsername()));
        } else if (error instanceof SSLHandshakeException) {
            return new LandfallException(
                    LandfallException.Kind.USAGE,
                    "TLS with the broker %s failed: %s. Check %s, %s and the host's name."
                            .formatted(url, error.getMessage(), MessageOptions.TLS_CA, MessageOptions.TLS_CERT),
                    error);
        }
        Throwable root = Stream.<Throwable>iterate(error, Objects::nonNull, Throwable::getCause)
                .reduce(error, (outer, inner) -> inner);
        return new LandfallException(
                LandfallException.Kind.TRANSIENT,
                "The broker %s is out of reach: %s."
                        .formatted(url, requireNonNullElse(root.getMessage(), "it closed the connection")),
                error);
    }

    private LandfallException refusal(int code, String text) {
        String says = "The broker %s says: %s.".formatted(url, text);
        return switch (code) {
            case AMQP.NOT_FOUND ->
                LandfallException.usage(says + " Check " + MessageOptions.TOPIC + ": Landfall creates no queue.");
            case AMQP.NOT_ALLOWED ->
                LandfallException.usage(says + " Check the URL's path, which is the virtual host.");
            case AMQP.ACCESS_REFUSED, AMQP.RESOURCE_LOCKED ->
                LandfallException.usage(says
                        + " The user needs the right to read the queue, and no other client may hold it exclusively.");
            default -> LandfallException.retryable(says);
        };
    }
}
