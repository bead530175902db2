package dev.varve.importworker.stream.join;

import static dev.varve.importworker.stream.pipeline.DebeziumTable.UNCHANGED;
import static dev.varve.importworker.stream.pipeline.DebeziumTable.row;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Lists;
import dev.varve.importworker.stream.join.JoinOracle.Change;
import dev.varve.importworker.stream.pipeline.AtEachBatchSize;
import dev.varve.importworker.stream.pipeline.DebeziumTable;
import dev.varve.importworker.stream.pipeline.DebeziumTable.Sent;
import dev.varve.importworker.stream.pipeline.TestBatchSize;
import dev.varve.importworker.stream.read.TestStream;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;

/**
 * Any interleaving of joined topics, with late events and replays, gives the oracle's history. {@code -Dseed=N} starts
 * at another seed, and {@code -Dseeds=N} runs that many at each batch size.
 */
class JoinPropertyTest {
    private static final int ROUNDS = 3;
    private static final int DAYS = 20;
    private static final List<String> TABLES = List.of("customer", "address", "region");
    private static final Map<TestBatchSize, Integer> SEEDS =
            Map.of(TestBatchSize.ONE, 2, TestBatchSize.SEVEN, 6, TestBatchSize.DEFAULT, 24);

    private static final String ENTITY =
            "properties: [{name: id, type: integer, key: true}, {name: name}, {name: city}, {name: region}]";
    private static final String JOINS = """
            mappings: {city: address.city, region: region.name}, joins: [
              {from: address, as: address, left: address_id, right: id, type: %s},
              {from: region, as: region, left: [address.country, zone], right: [country, zone], type: %s}]""";

    @AtEachBatchSize
    void anyInterleavingGivesOneHistory(TestBatchSize size) throws InterruptedException {
        int first = Integer.getInteger("seed", 0);
        for (int seed = first; seed < first + Integer.getInteger("seeds", SEEDS.get(size)); seed++) {
            check(size, seed);
        }
    }

    private static void check(TestBatchSize size, int seed) throws InterruptedException {
        Random random = new Random(seed);
        List<Change> changes = IntStream.range(0, DAYS * 4)
                .mapToObj(n -> randomChange(1 + n / 4, random))
                .toList();
        List<Sent> events = eventsOf(changes);
        events.addAll(List.copyOf(events.subList(20, 40)));
        Comparator<Sent> byTable = Comparator.comparing(sent -> TABLES.indexOf(sent.topic()));
        switch (seed % 3) {
            case 0 -> Collections.shuffle(events, random);
            case 1 -> events.sort(byTable);
            default -> events.sort(byTable.reversed());
        }
        boolean innerAddress = seed % 2 == 1;
        boolean innerRegion = seed % 4 >= 2;
        String joins = JOINS.formatted(innerAddress ? "inner" : "left", innerRegion ? "inner" : "left");

        TestStream stream = new TestStream(size, ENTITY, joins);
        for (List<Sent> round : Lists.partition(events, 1 + events.size() / ROUNDS)) {
            stream.feed(round);
        }

        assertThat(stream.history())
                .as("-Dseed=%d", seed)
                .isNotEmpty()
                .isEqualTo(new JoinOracle(changes, DAYS).versions(innerAddress, innerRegion));
    }

    /** An address whose city is the same as in its last change leaves the city out. */
    private static List<Sent> eventsOf(List<Change> changes) {
        List<Sent> events = new ArrayList<>();
        Map<Integer, Object> cities = new HashMap<>();
        for (Change change : changes) {
            DebeziumTable table = new DebeziumTable(change.table());
            long position = 10L + events.size();
            if (change.row() == null) {
                events.add(table.event("d", "false", change.day(), position, row("id", change.id()), null));
            } else {
                Map<String, Object> after = new LinkedHashMap<>(change.row());
                after.computeIfPresent(
                        "city", (name, city) -> city.equals(cities.put(change.id(), city)) ? UNCHANGED : city);
                events.add(table.event("u", "false", change.day(), position, null, after));
            }
        }
        return events;
    }

    private static Change randomChange(int day, Random random) {
        String table = TABLES.get(random.nextInt(3));
        int id = random.nextInt(4);
        return new Change(table, id, day, random.nextInt(7) == 0 ? null : randomRow(table, id, random));
    }

    private static Map<String, Object> randomRow(String table, int id, Random random) {
        String text = "abc".substring(random.nextInt(3));
        return switch (table) {
            case "customer" ->
                row(
                        "id",
                        id,
                        "name",
                        text,
                        "address_id",
                        random.nextInt(8) == 0 ? null : random.nextInt(5),
                        "zone",
                        random.nextInt(2));
            case "address" -> row("id", id, "city", text, "country", random.nextInt(5) / 2);
            default -> row("id", id, "country", id / 2, "zone", id % 2, "name", text);
        };
    }
}
