package dev.varve.e2e.stream;

import static dev.varve.e2e.harness.TopicRecord.row;
import static dev.varve.e2e.harness.VarveClient.day;
import static dev.varve.e2e.stream.StreamedEntity.CITY;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.varve.e2e.harness.SharedVarve;
import dev.varve.e2e.harness.TopicRecord;
import dev.varve.e2e.harness.VarveClient;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Events that PostgreSQL refuses become rejects, and any other failure stops their stream without a loss. */
@ExtendWith(SharedVarve.class)
class RefusedEventsTest {
    private final VarveClient varve;

    RefusedEventsTest(VarveClient varve) {
        this.varve = varve;
    }

    @Test
    void aRefusedRowIsOneRejectUntilItsCauseIsMended() {
        String warned = CITY + ", rules: [{name: short, check: '`city`.str.len() < 5', action: warn}]";
        try (StreamedEntity entity = StreamedEntity.of(varve, warned, "")) {
            alter(entity, "ADD CONSTRAINT no_atlantis CHECK (city <> 'Atlantis')");
            entity.produce(city(1, "Oslo", 1), city(1, "Atlantis", 2), city(2, "Bern", 2), city(1, "Rome", 3));
            varve.run("wait", entity.name(), "--timeout", 120);

            assertThat(entity.versions("id, city")).containsExactly("1|Oslo", "1|Rome", "2|Bern");
            assertThat(entity.rejectReasons()).singleElement().asString().contains("'1'", "no_atlantis");
            assertThat(entity.job().path("rejected").asInt()).isOne();
            assertThat(varve.json("rejects", entity.name(), "--warned")).isEmpty();

            assertThat(varve.json("reprocess", entity.name()).path("rejected").asInt())
                    .isOne();
            assertThat(entity.rejectReasons()).hasSize(1);
            assertThat(varve.json("rejects", entity.name(), "--warned")).isEmpty();
            varve.run("check", entity.name());

            entity.apply(warned, "mappings: {city: {expression: '`city`.str.upper()'}}");
            varve.run("retry", entity.name());
            assertThat(entity.versions("id, city")).containsExactly("1|Oslo", "1|ATLANTIS", "1|Rome", "2|Bern");
            assertThat(entity.rejectReasons()).isEmpty();
            assertThat(varve.json("rejects", entity.name(), "--warned")).hasSize(1);
        }
    }

    @Test
    void aReprocessingWithANewlyRefusedRowChangesNothing() {
        try (StreamedEntity entity = StreamedEntity.of(varve, CITY, "")) {
            entity.feed(city(1, "Oslo", 1), new TopicRecord(null, "{not json"));
            alter(entity, "ADD CONSTRAINT quiet CHECK (city <> 'OSLO')");
            entity.apply(CITY, "mappings: {city: {expression: '`city`.str.upper()'}}");

            assertThat(varve.refusal("reprocess", entity.name())).contains("at the key '1'", "Nothing was changed");

            assertThat(entity.rejectReasons()).hasSize(1);
            varve.run("check", entity.name());
        }
    }

    @Test
    void aRefusedJoinedRowIsRejectedAndRetried() {
        String towns = VarveClient.fresh("towns");
        String join = "joins: [{from: " + towns + ", as: town, left: town_id, right: id}], mappings: {city: town.name}";
        try (StreamedEntity entity = StreamedEntity.of(varve, CITY, join)) {
            alter(entity, "ADD CONSTRAINT no_atlantis CHECK (id <> 2 OR city <> 'Atlantis')");
            varve.kafka().produce(towns, List.of(TopicRecord.create(row("id", 9, "name", "Atlantis"), day(1), 1)));
            entity.feed(
                    TopicRecord.create(row("id", 1, "town_id", 9), day(2), 2),
                    TopicRecord.create(row("id", 2, "town_id", 9), day(2), 3));
            assertThat(entity.current("id, city")).containsExactly("1|Atlantis");
            assertThat(entity.rejectReasons()).hasSize(1);

            varve.run("retry", entity.name());
            assertThat(entity.rejectReasons()).hasSize(1);

            alter(entity, "DROP CONSTRAINT no_atlantis");
            varve.run("retry", entity.name());
            assertThat(entity.current("id, city")).containsExactly("1|Atlantis", "2|Atlantis");
            assertThat(entity.rejectReasons()).isEmpty();
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aRetryWhoseLoadFailsAfterItsDryRunKeepsTheRejects(boolean joined) {
        String towns = VarveClient.fresh("towns");
        String join = "joins: [{from: " + towns + ", as: town, left: id, right: id}]";
        try (StreamedEntity entity = StreamedEntity.of(varve, CITY, joined ? join : "")) {
            alter(entity, "ADD CONSTRAINT no_atlantis CHECK (city <> 'Atlantis')");
            varve.kafka().produce(towns, List.of(TopicRecord.create(row("id", 2), day(1), 1)));
            entity.feed(city(1, "Oslo", 2), city(2, "Atlantis", 2));
            JsonNode rejects = varve.json("rejects", entity.name());
            assertThat(rejects).hasSize(1);
            alter(entity, "DROP CONSTRAINT no_atlantis");
            // A sequence is not rolled back, so the dry run passes and every later load fails.
            varve.database().execute("""
                    CREATE SEQUENCE public.%1$s;
                    CREATE FUNCTION public.%1$s() RETURNS trigger LANGUAGE plpgsql AS $$
                    BEGIN RAISE insufficient_privilege USING MESSAGE = 'closed meanwhile'; END $$;
                    CREATE TRIGGER closed BEFORE INSERT ON cor.cor_en_%1$s
                    FOR EACH ROW WHEN (nextval('public.%1$s') > 1) EXECUTE FUNCTION public.%1$s()""".formatted(entity.name()));

            assertThat(varve.refusal("retry", entity.name())).contains("closed meanwhile", "The table is as it was");
            assertThat(varve.json("rejects", entity.name())).isEqualTo(rejects);
            assertThat(entity.job().path("rejected").asInt()).isOne();

            varve.database().execute("DROP FUNCTION public." + entity.name() + " CASCADE");
            varve.run("retry", entity.name());
            assertThat(entity.current("id, city")).containsExactly("1|Oslo", "2|Atlantis");
            assertThat(entity.rejectReasons()).isEmpty();

            varve.run("forget", entity.name(), 2);
            assertThat(entity.tablesWith("Atlantis")).isEmpty();
        }
    }

    @Test
    void aMissingTableStopsTheStreamUntilItIsResumedOrTheModelChanges() {
        try (StreamedEntity entity = StreamedEntity.of(varve, CITY, "")) {
            String hide = "RENAME TO hidden_" + entity.name();
            String bringBack = "ALTER TABLE cor.hidden_%1$s RENAME TO cor_en_%1$s".formatted(entity.name());
            alter(entity, "ADD CONSTRAINT no_atlantis CHECK (city <> 'Atlantis')");
            alter(entity, hide);
            entity.produce(city(1, "Oslo", 1), city(2, "Atlantis", 1));

            assertThat(varve.refusal("wait", entity.name(), "--timeout", 120))
                    .contains("stopped", "cor_en_" + entity.name(), "does not exist");
            assertThat(varve.refusal("check", entity.name())).contains("does not exist");
            entity.produce(city(1, "Rome", 2));
            varve.database().execute(bringBack);
            varve.run("resume", entity.name());
            varve.run("wait", entity.name(), "--timeout", 120);
            assertThat(entity.versions("id, city")).containsExactly("1|Oslo", "1|Rome");
            assertThat(entity.rejectReasons()).hasSize(1);

            alter(entity, hide);
            entity.produce(city(3, "Bern", 3));
            varve.refusal("wait", entity.name(), "--timeout", 120);
            varve.database().execute(bringBack);
            entity.apply(CITY, "mappings: {city: {expression: '`city`.str.upper()'}}");
            varve.run("wait", entity.name(), "--timeout", 120);
            assertThat(entity.current("id, city")).containsExactly("1|Rome", "3|Bern");
            assertThat(entity.job().path("read").asInt()).isEqualTo(4);
        }
    }

    @Test
    void forgettingTheKeyThatStoppedAStreamErasesTheValuesInItsCause() {
        try (StreamedEntity entity = StreamedEntity.of(varve, CITY, "")) {
            varve.database().execute("""
                    CREATE FUNCTION public.%1$s() RETURNS trigger LANGUAGE plpgsql AS $$
                    BEGIN RAISE insufficient_privilege USING MESSAGE = NEW.id || ' lives in ' || NEW.city; END $$;
                    CREATE TRIGGER closed BEFORE INSERT ON cor.cor_en_%1$s
                    FOR EACH ROW WHEN (NEW.id = 4711) EXECUTE FUNCTION public.%1$s()""".formatted(entity.name()));
            entity.produce(city(4711, "Hidden Valley", 1), city(2, "Bern", 2));
            assertThat(varve.refusal("wait", entity.name(), "--timeout", 120)).contains("Hidden Valley");

            varve.run("forget", entity.name(), 4711);
            assertThat(entity.tablesWith("Hidden Valley")).isEmpty();
            assertThat(entity.job().toString()).doesNotContain("Hidden Valley");

            varve.run("resume", entity.name());
            varve.run("wait", entity.name(), "--timeout", 120);
            assertThat(entity.current("id, city")).containsExactly("2|Bern");
        }
    }

    @Test
    void forgettingAChildsKeyErasesTheCauseOfItsParentsStoppedStream() {
        try (StreamedEntity parent = StreamedEntity.of(varve, CITY, "")) {
            String child = parent.name() + "_sale";
            varve.apply("""
                    entities:
                      - title: %s
                        properties: [{name: receipt, key: true}, {name: buyer, type: integer}]
                        relationships: [{to: %s, via: [buyer]}]""".formatted(child, parent.name()));
            varve.load(child, "receipt,buyer\nsecret4711,1\n", day(1));
            varve.database().execute("""
                    CREATE FUNCTION public.%1$s() RETURNS trigger LANGUAGE plpgsql AS $$
                    BEGIN RAISE insufficient_privilege USING MESSAGE = NEW.receipt || ' is closed'; END $$;
                    CREATE TRIGGER closed BEFORE UPDATE ON cor.cor_en_%1$s
                    FOR EACH ROW EXECUTE FUNCTION public.%1$s()""".formatted(child));
            parent.produce(city(1, "Oslo", 1));
            assertThat(varve.refusal("wait", parent.name(), "--timeout", 120)).contains("secret4711");

            varve.run("forget", child, "secret4711");

            assertThat(parent.tablesWith("secret4711")).isEmpty();
            assertThat(parent.job().toString()).doesNotContain("secret4711");
            varve.run("delete", child, "--force");
        }
    }

    @Test
    void whatRefusesEveryRowStopsTheStreamAndRejectsNothing() {
        try (StreamedEntity entity = StreamedEntity.of(varve, CITY, "")) {
            entity.feed(city(1, "Oslo", 1));
            alter(entity, "ADD mine int NOT NULL DEFAULT 0");
            alter(entity, "ALTER mine DROP DEFAULT");
            entity.produce(city(1, "Rome", 2), city(2, "Bern", 2));
            assertThat(varve.refusal("wait", entity.name(), "--timeout", 120)).contains("stopped", "mine");

            alter(entity, "DROP mine");
            varve.database().execute("""
                    CREATE FUNCTION public.%1$s() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RAISE ''under audit''; END';
                    CREATE TRIGGER closed AFTER INSERT ON cor.cor_en_%1$s FOR EACH ROW EXECUTE FUNCTION public.%1$s()""".formatted(entity.name()));
            varve.run("resume", entity.name());
            assertThat(varve.refusal("wait", entity.name(), "--timeout", 120)).contains("stopped", "under audit");

            varve.database().execute("DROP FUNCTION public." + entity.name() + " CASCADE");
            varve.run("resume", entity.name());
            varve.run("wait", entity.name(), "--timeout", 120);
            assertThat(entity.versions("id, city")).containsExactly("1|Oslo", "1|Rome", "2|Bern");
            assertThat(entity.rejectReasons()).isEmpty();
        }
    }

    private void alter(StreamedEntity entity, String change) {
        varve.database().execute("ALTER TABLE cor.cor_en_" + entity.name() + " " + change);
    }

    private static TopicRecord city(int id, String city, int day) {
        return TopicRecord.update(row("id", id, "city", city), day(day), 10L * day + id);
    }
}
