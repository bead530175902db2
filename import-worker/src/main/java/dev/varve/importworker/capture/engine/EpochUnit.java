package dev.varve.importworker.capture.engine;

import io.debezium.time.MicroTimestamp;
import io.debezium.time.Timestamp;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;
import org.apache.kafka.connect.data.SchemaBuilder;

/** The unit in which an event counts a timestamp without a zone, from 1970. */
public enum EpochUnit {
    MILLIS(1_000),
    MICROS(1_000_000);

    private final int perSecond;

    EpochUnit(int perSecond) {
        this.perSecond = perSecond;
    }

    /** As Debezium chooses it. */
    public static EpochUnit forFractionDigits(int digits) {
        return digits <= 3 ? MILLIS : MICROS;
    }

    public SchemaBuilder schema() {
        return this == MILLIS ? Timestamp.builder() : MicroTimestamp.builder();
    }

    public long count(LocalDateTime time) {
        return time.toEpochSecond(ZoneOffset.UTC) * perSecond
                + time.getLong(ChronoField.MICRO_OF_SECOND) * perSecond / MICROS.perSecond;
    }
}
