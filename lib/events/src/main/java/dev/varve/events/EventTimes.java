package dev.varve.events;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.math.LongMath;
import com.google.common.primitives.Longs;
import dev.varve.model.error.Refusal;
import dev.varve.model.value.BadValue;
import dev.varve.model.value.Times;
import java.util.concurrent.TimeUnit;

/** Finds when an event happened, in microseconds. An import's {@code time} column is applied later, and not here. */
final class EventTimes {
    /** Debezium's own mark for a time that it doesn't know. */
    static final long NONE = 0;

    private static final long DAY = TimeUnit.DAYS.toMicros(1);

    private EventTimes() {}

    /** The time in an envelope or in its {@code source} block, or {@link #NONE}. */
    static long stated(JsonNode block) {
        long micros = number(block, "ts_us");
        if (micros != NONE) {
            return micros;
        }
        long millis = number(block, "ts_ms");
        return millis != NONE ? LongMath.saturatedMultiply(millis, 1000) : number(block, "ts_ns") / 1000;
    }

    /** The source's time, else the envelope's, else the record's. */
    static long of(long source, long envelope, RawRecord record) {
        if (source == NONE) {
            return envelope == NONE ? of(record) : observable(envelope);
        }
        observable(source);
        if (envelope != NONE && source - DAY > envelope) {
            throw new Refusal("the event is dated " + Times.instant(source) + ", over a day after its envelope ("
                    + Times.instant(envelope) + "), and would hide every change until then;"
                    + " mend the clock of the source or the connector, then snapshot the row again");
        }
        return source;
    }

    static long of(RawRecord record) {
        if (record.timestamp() < 0) {
            throw new Refusal("the record has no timestamp; have its producer set one,"
                    + " or give the topic message.timestamp.type=LogAppendTime");
        }
        return observable(LongMath.saturatedMultiply(record.timestamp(), 1000));
    }

    private static long observable(long micros) {
        try {
            return Times.observable(micros);
        } catch (BadValue e) {
            throw new Refusal("the event's time " + e.getMessage() + "; check the unit that its producer writes");
        }
    }

    private static long number(JsonNode block, String field) {
        JsonNode node = block.path(field);
        if (node.isMissingNode() || node.isNull()) {
            return NONE;
        }
        if (node.canConvertToLong() && node.canConvertToExactIntegral()) {
            return node.longValue();
        }
        Long number = Longs.tryParse(node.asText());
        if (number == null) {
            throw new Refusal("the event's " + field + " " + BadValue.quote(node.toString())
                    + " is no time since 1970; its producer must write a whole number there");
        }
        return number;
    }
}
