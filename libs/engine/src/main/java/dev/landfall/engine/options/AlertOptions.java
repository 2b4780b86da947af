package dev.landfall.engine.options;

import dev.landfall.connector.option.Option;
import dev.landfall.connector.option.OptionGroup;
import java.util.List;

/** The options that say whom to tell of a failure. */
public final class AlertOptions {
    public static final Option<String> WEBHOOK = Option.text(
                    "webhook",
                    "URL",
                    "POST a line of JSON here when the run fails, or when a trouble begins under --follow.")
            .in(OptionGroup.SPEED)
            .secret();

    public static final Option<String> WEBHOOK_ENV = Option.text(
                    "webhook-env", "NAME", "An environment variable that holds the webhook's URL.")
            .in(OptionGroup.SPEED);

    static final List<Option<?>> ALL = List.of(WEBHOOK, WEBHOOK_ENV);

    private AlertOptions() {}
}
