package dev.varve.e2e.faults;

import static dev.varve.e2e.harness.TopicRecord.row;

import dev.varve.e2e.harness.KafkaClients;
import dev.varve.e2e.harness.TopicRecord;
import dev.varve.e2e.harness.VarveClient;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.StringSerializer;

/** The stream: readings, changes of tariff and deletes, with a broken or poisoned event now and then. */
final class MeterEvents {
    static final String TOPIC = "meter";
    static final int PARTITIONS = 6;
    private static final int EVENTS_A_BURST = 100;
    private static final long PAUSE_MILLIS = 500;
    private static final int ACTIVE_METERS = 500;
    private static final int EVENTS_A_METER = 10;

    record Change(int meter, Instant at, int reading, int tariff, boolean deleted) {}

    private final Random random;
    private final List<Change> changes = new ArrayList<>();
    private final Map<Integer, Change> last = new HashMap<>();
    private final AtomicBoolean poisonNext = new AtomicBoolean();
    private int broken;

    MeterEvents(long seed) {
        random = new Random(seed);
    }

    static int site(int meter) {
        return meter % (SiteExports.SITES + 10); // some never arrive
    }

    /** In the order of their times. */
    List<Change> changes() {
        return changes;
    }

    /** The next event gets a reading that the table's constraint refuses. */
    void poisonNextEvent() {
        poisonNext.set(true);
    }

    /** How many events must become rejects. */
    int broken() {
        return broken;
    }

    /** The producer is idempotent, so the topic has each event once although the broker restarts. */
    void produce(KafkaClients kafka, BooleanSupplier goOn) throws Exception {
        try (var producer = new KafkaProducer<>(kafka.settings(), new StringSerializer(), new StringSerializer())) {
            while (goOn.getAsBoolean()) {
                List<Future<?>> sent = new ArrayList<>();
                for (int i = 0; i < EVENTS_A_BURST; i++) {
                    TopicRecord event = next();
                    sent.add(producer.send(new ProducerRecord<>(TOPIC, event.key(), event.value())));
                }
                for (Future<?> one : sent) {
                    one.get();
                }
                Thread.sleep(PAUSE_MILLIS);
            }
        }
    }

    private TopicRecord next() {
        if (random.nextInt(200) == 0) {
            broken++;
            return new TopicRecord(null, "{not json");
        }
        int position = changes.size() + 1;
        int meter = position / EVENTS_A_METER + random.nextInt(ACTIVE_METERS);
        Instant at = VarveClient.day(1).plusSeconds(position);
        if (poisonNext.getAndSet(false)) {
            broken++;
            return TopicRecord.update(
                    row("id", meter, "reading", LoadObstacles.POISON, "tariff", 0, "site_id", site(meter)),
                    at.minusMillis(500),
                    position);
        }
        Change before = last.get(meter);
        boolean alive = before != null && !before.deleted();
        int roll = random.nextInt(10);
        Change change = alive && roll == 0
                ? new Change(meter, at, before.reading(), before.tariff(), true)
                : alive && roll <= 2
                        ? new Change(meter, at, before.reading(), position, false)
                        : new Change(meter, at, position, alive ? before.tariff() : 0, false);
        changes.add(change);
        last.put(meter, change);
        return change.deleted()
                ? TopicRecord.delete(row("id", meter), at, position)
                : TopicRecord.update(
                        row(
                                "id",
                                meter,
                                "reading",
                                change.reading(),
                                "tariff",
                                change.tariff(),
                                "site_id",
                                site(meter)),
                        at,
                        position);
    }
}
