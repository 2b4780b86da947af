package dev.landfall.engine.land;

import dev.landfall.core.ledger.Inbox;
import dev.landfall.engine.message.Arrival;
import dev.landfall.engine.message.Captured;
import dev.landfall.engine.message.Heading;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** Finds the parked messages that cannot land, and that later ones have made pointless. */
record Outdated(Berth berth) {
    /** How many messages a table's oldest reading has, if a later one has come whole. */
    int reading(List<Inbox.Parked> waiting) {
        List<Integer> ends = Backlogs.ends(waiting);
        return ends.size() >= 2 && isSnapshot(waiting.get(0)) && isSnapshot(waiting.get(ends.get(ends.size() - 1) - 1))
                ? ends.get(0)
                : 0;
    }

    /** How many captured changes a later copy of the whole table stands in for. It does not stand in for an edit. */
    int changes(List<Inbox.Parked> waiting) {
        int count = IntStream.range(0, waiting.size())
                .filter(at ->
                        Parcels.is(waiting.get(at), Arrival.Piece.EDIT) || (at > 0 && startsCopy(waiting.get(at))))
                .findFirst()
                .orElse(0);
        return count > 0
                        && heading(waiting.get(0)).captured() != null
                        && isCopied(waiting.subList(count, waiting.size()))
                ? count
                : 0;
    }

    /** Whether a copy of the same table is among these. After a rename that is under the new name, and not the old. */
    private boolean isCopied(List<Inbox.Parked> later) {
        for (Inbox.Parked message : later) {
            if (startsCopy(message)) {
                return true;
            } else if (step(message)
                    .filter(step -> step.step() == Captured.Step.RENAME_TABLE)
                    .isPresent()) {
                return isCopied(underNewName(heading(message)));
            }
        }
        return false;
    }

    private List<Inbox.Parked> underNewName(Heading rename) {
        String token = Handover.token(rename);
        return berth.inbox().parked(Lane.of(Handover.other(rename))).stream()
                .dropWhile(message -> step(message)
                        .filter(step -> step.step() == Captured.Step.TAKE_NAME
                                && step.names().contains(token))
                        .isEmpty())
                .toList();
    }

    private Optional<Captured> step(Inbox.Parked message) {
        return Parcels.is(message, Arrival.Piece.EDIT)
                ? Optional.ofNullable(heading(message).captured())
                : Optional.empty();
    }

    private boolean startsCopy(Inbox.Parked message) {
        return Parcels.is(message, Arrival.Piece.FIRST) && isSnapshot(message);
    }

    private boolean isSnapshot(Inbox.Parked message) {
        return heading(message).effect() == Heading.Effect.SNAPSHOT;
    }

    private Heading heading(Inbox.Parked message) {
        return Parcels.read(berth, message).heading();
    }
}
