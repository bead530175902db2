package dev.varve.modelservice.inspect;

import com.google.common.collect.Lists;
import dev.varve.fold.observation.PeriodCorrection;
import dev.varve.model.Entity;
import dev.varve.model.value.Times;
import dev.varve.protocol.api.History;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Says which of a key's corrections gives a value, or has started a version. Times are in microseconds. */
record CorrectionOrigins(Entity entity, List<PeriodCorrection> corrections) {

    static History.Origin start(PeriodCorrection correction) {
        return origin(History.Origin.Kind.CORRECTION, correction.from(), correction);
    }

    /** The correction that gives the slot its value in a version that is valid then, if any does. */
    @Nullable
    PeriodCorrection giving(int slot, long time) {
        long decisive = switch (entity.properties().get(slot).scd()) {
            case SCD0 -> Times.BEGIN;
            case SCD1 -> Times.END - 1;
            case SCD2 -> time;
        };
        return PeriodCorrection.giving(slot, decisive, corrections);
    }

    /** The latest correction that takes effect at that time, or else one whose effect ends then. */
    History.@Nullable Origin cutting(long time) {
        for (PeriodCorrection correction : Lists.reverse(corrections)) {
            if (correction.from() == time && givesAny(correction, time)) {
                return start(correction);
            }
        }
        for (PeriodCorrection correction : Lists.reverse(corrections)) {
            if (correction.to() == time && givesAny(correction, time - 1)) {
                return origin(History.Origin.Kind.CORRECTION_END, time, correction);
            }
        }
        return null;
    }

    private boolean givesAny(PeriodCorrection correction, long time) {
        return IntStream.range(0, entity.properties().size())
                .mapToObj(slot -> giving(slot, time))
                .anyMatch(giving -> giving != null && giving.job() == correction.job());
    }

    private static History.Origin origin(History.Origin.Kind kind, long time, PeriodCorrection correction) {
        return History.Origin.placeless(kind, Times.text(time), correction.job(), null, List.of(), List.of());
    }
}
