package dev.varve.e2e.stream;

import static dev.varve.e2e.harness.TopicRecord.row;
import static dev.varve.e2e.harness.VarveClient.day;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Lists;
import dev.varve.e2e.harness.SharedVarve;
import dev.varve.e2e.harness.TopicRecord;
import dev.varve.e2e.harness.VarveClient;
import dev.varve.e2e.stream.JoinOracle.Change;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** Any interleaving of joined topics, with late events and replays, gives the oracle's history. */
@ExtendWith(SharedVarve.class)
class JoinPropertyTest {
    private static final long SEED = Long.getLong("seed", 1);
    private static final int CASES = 12;
    private static final int ROUNDS = 6;
    private static final int DAYS = 30;
    private static final List<String> TABLES = List.of("customer", "address", "region");

    private record Sent(String table, TopicRecord event) {}

    private record Case(
            StreamedEntity entity,
            boolean innerAddress,
            boolean innerRegion,
            JoinOracle oracle,
            List<List<Sent>> rounds) {
        String topic(String table) {
            return table.equals("customer") ? entity.name() : entity.name() + "_" + table;
        }

        String definition() {
            return entity.definition(
                    "properties: [{name: id, type: integer, key: true}, {name: name}, {name: city}, {name: region}]",
                    """
                    mappings: {city: address.city, region: region.name}, joins: [\
                    {from: %s, as: address, left: address_id, right: id, type: %s}, \
                    {from: %s, as: region, left: [address.country, zone], right: [country, zone], type: %s}]""".formatted(
                                    topic("address"),
                                    innerAddress ? "inner" : "left",
                                    topic("region"),
                                    innerRegion ? "inner" : "left"));
        }
    }

    @Test
    void anyInterleavingGivesOneHistory(VarveClient varve) {
        List<Case> cases =
                IntStream.range(0, CASES).mapToObj(n -> generate(varve, n)).toList();
        StreamedEntity.applyAll(varve, cases.stream().map(Case::definition).toList());

        for (int round = 0; round < ROUNDS; round++) {
            for (Case each : cases) {
                for (String table : TABLES) {
                    varve.kafka()
                            .produce(
                                    each.topic(table),
                                    each.rounds().get(round).stream()
                                            .filter(sent -> sent.table().equals(table))
                                            .map(Sent::event)
                                            .toList());
                }
            }
            varve.run("wait", "--timeout", 120);
        }

        for (Case each : cases) {
            assertThat(each.entity().versions("id, name, city, region, bg_isdeleted, bg_validfromtimestamp::date"))
                    .as("case %d of -Dseed=%d", cases.indexOf(each), SEED)
                    .isNotEmpty()
                    .isEqualTo(each.oracle().versions(each.innerAddress(), each.innerRegion()));
        }
    }

    private static Case generate(VarveClient varve, int number) {
        Random random = new Random(SEED * CASES + number);
        List<Change> changes = new ArrayList<>();
        List<Sent> events = new ArrayList<>();
        Map<String, Object> cities = new HashMap<>();
        for (int n = 0; n < DAYS * 4; n++) {
            String table = TABLES.get(random.nextInt(3));
            int id = random.nextInt(4);
            int day = 1 + n / 4;
            Map<String, Object> row = random.nextInt(7) == 0 ? null : randomRow(table, id, random);
            changes.add(new Change(table, id, day, row));
            if (row == null) {
                events.add(new Sent(table, TopicRecord.delete(row("id", id), day(day), 10 + n)));
            } else {
                Map<String, Object> sent = new LinkedHashMap<>(row);
                if (row.containsKey("city")
                        && Objects.equals(cities.put(table + id, row.get("city")), row.get("city"))) {
                    sent.put("city", StreamedEntity.UNCHANGED);
                }
                events.add(new Sent(table, TopicRecord.update(sent, day(day), 10 + n)));
            }
        }
        events.addAll(List.copyOf(events.subList(30, 60)));
        switch (number % 3) {
            case 0 -> Collections.shuffle(events, random);
            case 1 -> events.sort((one, other) -> TABLES.indexOf(one.table()) - TABLES.indexOf(other.table()));
            default -> events.sort((one, other) -> TABLES.indexOf(other.table()) - TABLES.indexOf(one.table()));
        }
        return new Case(
                StreamedEntity.fresh(varve),
                number % 2 == 1,
                number % 4 >= 2,
                new JoinOracle(changes, DAYS),
                Lists.partition(events, events.size() / ROUNDS));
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
