package dev.landfall.syslog;

import dev.landfall.connector.Endpoint;
import dev.landfall.connector.connection.Home;
import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.option.MessageOptions;
import dev.landfall.connector.option.Option;
import dev.landfall.connector.option.Options;
import dev.landfall.connector.option.SyncOptions;
import dev.landfall.connector.schema.SourceName;
import dev.landfall.connector.schema.TablePath;
import dev.landfall.connector.schema.TableSchema;
import dev.landfall.connector.util.Tls;
import dev.landfall.formats.option.FormatOptions;
import dev.landfall.messages.MessageBuffer;
import dev.landfall.messages.MessageRows;
import dev.landfall.syslog.listen.Frame;
import dev.landfall.syslog.listen.Receiver;
import dev.landfall.syslog.listen.TcpReceiver;
import dev.landfall.syslog.listen.UdpReceiver;
import dev.landfall.syslog.option.SyslogOptions;
import dev.landfall.syslog.spool.Spool;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A job's options, checked.
 *
 * @param stream how connections are served; null for UDP
 */
record SyslogSettings(String scheme, String host, int port, TcpReceiver.@Nullable Settings stream, Options options) {
    static final String TCP = "syslog+tcp";
    static final String TLS = "syslog+tls";
    static final String UDP = "syslog+udp";

    static final String ORIGIN = "syslog";

    private static final Pattern URL = Pattern.compile("[^/]+//([\\w.-]+|\\[[\\p{XDigit}:.]+])(?::(\\d{1,5}))?/?");

    static SyslogSettings of(Endpoint endpoint, Options options) {
        String scheme = endpoint.scheme();
        boolean secure = scheme.equals(TLS);
        Matcher url = URL.matcher(endpoint.url());
        int port = !url.matches() ? 0 : url.group(2) != null ? Integer.parseInt(url.group(2)) : secure ? 6514 : 514;
        if (port < 1 || port > 65_535) {
            throw LandfallException.usage(
                    "Give the address and the port to listen on: %1$s://127.0.0.1:5514 for this machine, or %1$s://0.0.0.0:5514 for any."
                            .formatted(scheme));
        }
        if (!secure) {
            Tls.refuse(options, TLS);
        } else if (!options.has(MessageOptions.TLS_CERT)) {
            throw LandfallException.usage("%s:// needs the certificate to show: give %s and %s."
                    .formatted(TLS, MessageOptions.TLS_CERT, MessageOptions.TLS_KEY));
        }
        for (Option<?> option : List.of(SyslogOptions.MAX_CONNECTIONS, MessageOptions.MAX_MESSAGE_SIZE)) {
            if (scheme.equals(UDP) && options.has(option)) {
                throw LandfallException.usage(option + " does not apply to " + UDP + "://.");
            }
        }
        TcpReceiver.Settings stream = new TcpReceiver.Settings(
                options.value(SyslogOptions.MAX_CONNECTIONS),
                options.value(SyslogOptions.MAX_MESSAGE_SIZE),
                secure ? Tls.context(options) : null,
                options.has(MessageOptions.TLS_CA));
        SyslogSettings settings =
                new SyslogSettings(scheme, url.group(1), port, scheme.equals(UDP) ? null : stream, options);
        // A wrong model or key is refused before any message is taken in.
        if (settings.readsPayloads()) {
            MessageRows.check(options, LogColumn.COLUMNS);
        } else {
            settings.schema();
        }
        return settings;
    }

    String url() {
        return scheme + "://" + host + ":" + port;
    }

    /** Whether the text of each message has fields of its own. */
    boolean readsPayloads() {
        return MessageRows.OPTIONS.stream()
                .anyMatch(option -> options.has(option) && !option.equals(FormatOptions.ENCODING));
    }

    Charset charset() {
        return options.value(FormatOptions.ENCODING);
    }

    ZoneId zone() {
        return options.value(SyslogOptions.SENDER_ZONE);
    }

    SourceName table() {
        return new SourceName(options.get(SyncOptions.NAME).orElse("syslog"), new TablePath("", "messages"));
    }

    TableSchema schema() {
        TableSchema schema = new TableSchema(table().table(), LogColumn.COLUMNS, List.of(), null);
        return schema.withKey(options.all(SyncOptions.KEY).stream()
                .map(typed -> schema.resolve(typed, SyncOptions.KEY.toString()).name())
                .distinct()
                .toList());
    }

    long spoolBytes() {
        return options.value(SyslogOptions.MAX_SPOOL);
    }

    /** It belongs to the address, so that a command which has been put right still finds its messages. */
    Spool spool() {
        Path folder =
                Home.path().resolve("spool").resolve(scheme + "-" + host.replaceAll("[^\\w.-]", "_") + "-" + port);
        try {
            return Spool.open(folder)
                    .orElseThrow(() -> LandfallException.usage("Cannot listen on " + url()
                            + ": another Landfall does. Stop that, or choose another port."));
        } catch (IOException e) {
            throw LandfallException.usage("Messages cannot be kept in %s (%s). Check LANDFALL_HOME."
                    .formatted(folder, e.getClass().getSimpleName()));
        }
    }

    Receiver listen(MessageBuffer<Frame> backlog) {
        try {
            InetSocketAddress address = new InetSocketAddress(InetAddress.getByName(host), port);
            return stream == null ? new UdpReceiver(address, backlog) : new TcpReceiver(address, stream, backlog);
        } catch (IOException e) {
            throw LandfallException.usage(
                    "Cannot listen on %s: %s. It takes an address of this machine and a free port; one below 1024 needs a privilege."
                            .formatted(url(), e.getMessage()));
        }
    }
}
