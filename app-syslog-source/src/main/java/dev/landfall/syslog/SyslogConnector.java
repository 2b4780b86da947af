package dev.landfall.syslog;

import dev.landfall.connector.Endpoint;
import dev.landfall.connector.change.ChangeSource;
import dev.landfall.connector.change.ChangeSourceConnector;
import dev.landfall.connector.option.MessageOptions;
import dev.landfall.connector.option.Option;
import dev.landfall.connector.option.Options;
import dev.landfall.messages.MessageRows;
import dev.landfall.syslog.option.SyslogOptions;
import java.util.List;
import java.util.stream.Stream;

/** Serves {@code syslog+tcp://}, {@code syslog+tls://} and {@code syslog+udp://}. */
public final class SyslogConnector implements ChangeSourceConnector {
    @Override
    public List<String> schemes() {
        return List.of(SyslogSettings.TCP, SyslogSettings.TLS, SyslogSettings.UDP);
    }

    @Override
    public String description() {
        return "Syslog messages, which senders deliver to the address that Landfall listens on.";
    }

    @Override
    public String example() {
        return "syslog+tcp://0.0.0.0:5514 warehouse";
    }

    @Override
    public List<Option<?>> options() {
        return Stream.of(MessageOptions.TLS, SyslogOptions.ALL, MessageRows.OPTIONS)
                .flatMap(List::stream)
                .toList();
    }

    @Override
    public String streamApp() {
        return "syslog-source";
    }

    @Override
    public ChangeSource open(Endpoint endpoint, Options options) {
        return new SyslogSource(SyslogSettings.of(endpoint, options));
    }

    /** Each transport is a job, so that TCP and UDP can fill one table. */
    @Override
    public String job(Endpoint endpoint, Options options) {
        return ChangeSourceConnector.super.job(endpoint, options).replaceFirst("\\S+", endpoint.scheme());
    }
}
