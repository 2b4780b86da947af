package dev.landfall.jobs.datax;

import dev.landfall.connector.option.Option;
import dev.landfall.connector.option.RateOptions;
import dev.landfall.connector.option.SyncOptions;
import dev.landfall.connector.option.WriteOptions;
import dev.landfall.engine.options.RunOptions;
import dev.landfall.jobs.variable.OptionTemplate;
import java.math.BigDecimal;
import java.util.Map;
import java.util.stream.Stream;

/** A job's speed, its error limit and its formats. */
final class Settings {
    private static final int MOST_CHANNELS = 64;

    private final Node root;
    private final Node setting;
    private final Node speed;
    private final Node channelSpeed;

    Settings(Node root) {
        this.root = root;
        this.setting = root.at("job.setting").knowing("speed", "errorLimit", "dryRun", "keyVersion");
        this.speed = setting.get("speed").knowing("channel", "byte", "record", "batchSize");
        this.channelSpeed = root.at("core.transport.channel.speed");
    }

    /** As DataX counts them: a rate for the job, over that of a channel, goes before the number that is given. */
    long channels() {
        return Stream.of("byte", "record")
                .filter(unit ->
                        speed.get(unit).number(0) > 0 && channelSpeed.get(unit).number(0) > 0)
                .mapToLong(unit -> Math.max(
                        1, speed.get(unit).number(0) / channelSpeed.get(unit).number(0)))
                .min()
                .orElseGet(() -> Math.max(1, speed.get("channel").number(1)));
    }

    OptionTemplate options() {
        if (setting.get("keyVersion").isGiven()) {
            throw setting.get("keyVersion")
                    .unsupported(
                            "decrypting passwords",
                            "Leave it out, and give them with --source-password-env and --target-password-env");
        }
        Node formats = root.at("common.column");
        Map.of(
                        "datetimeFormat",
                        "yyyy-MM-dd HH:mm:ss",
                        "dateFormat",
                        "yyyy-MM-dd",
                        "timeFormat",
                        "HH:mm:ss",
                        "encoding",
                        "utf-?8")
                .forEach((key, usual) ->
                        formats.get(key).onlyIf(usual, "Leave it out, and use --date-format or --charset"));
        formats.get("extraFormats")
                .items()
                .forEach(format -> format.onlyIf("yyyyMMdd", "Leave it out, and use --date-format"));
        if (formats.get("timeZone").isGiven()) {
            root.translation()
                    .differs(
                            "common.column.timeZone is ignored: local times are in the job's zone. Give it with --zone.");
        }
        // DataX clears its target whatever the reader has.
        OptionTemplate draft = OptionTemplate.EMPTY
                .with(SyncOptions.CHANNELS, Long.toString(Math.min(MOST_CHANNELS, channels())))
                .with(WriteOptions.ALLOW_EMPTY, "true");
        draft = ceiling(ceiling(draft, "byte", RateOptions.MAX_RATE), "record", RateOptions.MAX_ROWS_PER_SECOND);
        return errorLimit(setting.get("dryRun").truth(false) ? draft.with(SyncOptions.DRY_RUN, "true") : draft);
    }

    private OptionTemplate ceiling(OptionTemplate draft, String unit, Option<?> option) {
        long each = channelSpeed.get(unit).number(0);
        long whole = each > 0 ? each * channels() : speed.get(unit).number(0);
        if (whole > 0 && each <= 0) {
            root.translation()
                    .differs("speed.%s holds the whole job to %s a second. DataX would want a channel's rate too."
                            .formatted(unit, whole));
        }
        return whole > 0 ? speed.get(unit).set(draft, option, Long.toString(whole)) : draft;
    }

    private OptionTemplate errorLimit(OptionTemplate draft) {
        Node limit = setting.get("errorLimit").knowing("record", "percentage");
        Node share = limit.get("percentage");
        if (limit.get("record").isGiven()) {
            return limit.get("record").copyTo(draft, RunOptions.MAX_REJECTS);
        } else if (!share.isGiven()) {
            root.translation()
                    .differs("With no errorLimit, one bad row fails the job. DataX would drop any number of them.");
            return draft;
        } else if (!share.text().matches("0(\\.\\d{1,12})?|1(\\.0+)?")) {
            throw share.wrong("must be a fraction from 0 to 1, such as 0.02");
        }
        return share.set(
                draft,
                RunOptions.MAX_REJECTS,
                new BigDecimal(share.text()).movePointRight(2).toPlainString() + "%");
    }
}
