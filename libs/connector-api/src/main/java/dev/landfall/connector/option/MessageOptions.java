package dev.landfall.connector.option;

import java.util.List;

/** The options of brokers and logs. */
public final class MessageOptions {
    public static final Option<String> TOPIC = Option.list(
                    "topic",
                    "NAME",
                    "A broker's topics or queues; repeatable or comma-separated, with the broker's wildcards.")
            .in(OptionGroup.MESSAGES)
            .basic();
    public static final Option<String> TLS_CA = Option.text(
                    "tls-ca",
                    "FILE",
                    "The authorities, in PEM, that the other end's certificate must come from. Default: the JVM's.")
            .in(OptionGroup.LOGINS);
    public static final Option<String> TLS_CERT = Option.text(
                    "tls-cert",
                    "FILE",
                    "The certificate chain, in PEM, that Landfall shows to a broker or to syslog's senders.")
            .in(OptionGroup.LOGINS);
    public static final Option<String> TLS_KEY = Option.text(
                    "tls-key", "FILE", "That certificate's private key, in PEM.")
            .in(OptionGroup.LOGINS);

    public static final Option<Integer> MAX_MESSAGE_SIZE = Option.one(
                    "max-message-size", "SIZE", Parsers.size(64), "A larger message is rejected.")
            .withDefault("16MB")
            .in(OptionGroup.MESSAGES);

    public static final Option<Boolean> ACCEPT_GAP = Option.flag(
                    "accept-gap",
                    "Go on with what a Kafka topic has, when messages are gone from its start or its end.")
            .in(OptionGroup.MESSAGES);

    public static final List<Option<?>> TLS = List.of(TLS_CA, TLS_CERT, TLS_KEY);

    private MessageOptions() {}
}
