package dev.varve.e2e.command;

import static dev.varve.e2e.harness.VarveClient.day;
import static dev.varve.e2e.harness.VarveClient.eventually;
import static dev.varve.e2e.harness.VarveClient.fresh;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.varve.e2e.harness.Cities;
import dev.varve.e2e.harness.SharedVarve;
import dev.varve.e2e.harness.StartedJob;
import dev.varve.e2e.harness.VarveClient;
import dev.varve.protocol.message.Topic;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** What is left of a key after {@code forget}. */
@ExtendWith(SharedVarve.class)
class ForgetTest {
    @Test
    void noTableStatisticOrTopicHoldsTheKey(VarveClient varve, @TempDir Path folder) throws Exception {
        String name = fresh("person");
        String key = fresh("ann") + "@example.org";
        varve.apply("""
                entities:
                  - title: %s
                    properties: [{name: login, key: true}, {name: city}, {name: loud, expression: '`login`.str.lower()'}]
                """.formatted(name));
        // Staging holds no other key, so it is empty after the erasure.
        varve.load(name, "login,city\n" + key + ",Oslo\n", day(1));
        varve.load(name, "login,city\n" + key + ",Bern\n", day(2));
        Path repeats =
                Files.writeString(folder.resolve("of_" + key + ".csv"), "login,city\n" + key + ",a\n" + key + ",b\n");
        for (int attempt = 0; attempt < 2; attempt++) {
            assertThat(varve.refusal("load", name, repeats)).contains(key);
        }
        String id = varve.rows("SELECT id FROM stg.entity WHERE slug = '" + name + "'")
                .get(0);
        varve.database().execute("""
                UPDATE cor.cor_en_%1$s SET city = 'Rome' WHERE login = '%3$s';
                UPDATE cor.load_log SET warnings = '{about %3$s., about others}' WHERE entity = '%1$s';
                CREATE INDEX ON cor.cor_en_%1$s (lower(login));
                CREATE INDEX ON stg.observation_%2$s (lower(key));
                CREATE STATISTICS %1$s_table (mcv) ON login, city FROM cor.cor_en_%1$s;
                CREATE STATISTICS %1$s_staging (mcv) ON key, kind FROM stg.observation_%2$s;
                ANALYZE cor.cor_en_%1$s, stg.observation_%2$s, model.job, cor.load_log""".formatted(name, id, key));
        assertThat(varve.refusal("check", name)).contains(key, "--repair");
        assertThat(holders(varve, key)).contains("pg_stats", "pg_stats_ext", "model.job", "varve.expression-requests");

        assertThat(varve.run("forget", name, key).err()).contains("WAL", "backups");

        assertThat(holders(varve, key)).isEmpty();
        assertThat(varve.refusal("history", name, key)).contains("has no key");
        assertThat(varve.rows("SELECT DISTINCT unnest(warnings) FROM cor.load_log WHERE entity = '" + name + "'"))
                .containsExactly("about others");
        assertThat(varve.rows("SELECT stxname FROM pg_statistic_ext WHERE stxname ~ '" + name + "'"))
                .hasSize(2);
        assertThat(varve.run("check", name).out()).contains("no differences");
    }

    @Test
    void anErasureFlowsDownToAllThatReadersHaveEverMadeOfTheKey(VarveClient varve) {
        String person = fresh("person");
        String sale = fresh("sale");
        String wide = fresh("wide");
        String mart = fresh("mart");
        String login = fresh("ann");
        String street = fresh("elm");
        varve.apply("""
                sources: [{name: core, entities: {}}]
                entities:
                  - {title: %1$s, properties: [{name: login, key: true}, {name: number}, {name: street}]}
                  - {title: %2$s, properties: [{name: id, key: true}, {name: buyer}]}
                  - title: %3$s
                    properties: [{name: id, key: true}, {name: street}]
                    imports:
                      - {name: all, source: core, from: %2$s, joins: [{from: %1$s, as: p, left: buyer, right: number}],
                         mappings: {street: p.street}}
                  - title: %4$s
                    properties: [{name: street, key: true}]
                    imports: [{name: all, source: core, from: %3$s, where: '`street`.notna()'}]
                """.formatted(person, sale, wide, mart));
        varve.load(person, "login,number,street\n" + login + ",1," + street + "\nbob,2,Oak\n", day(1));
        varve.load(sale, "id,buyer\na,1\nb,2\n", day(1));
        JsonNode mistake = varve.load(sale, "id,buyer\nb,1\n", day(2));
        varve.run("wait");
        // From now on only a revised observation of sale b has the street.
        varve.run("undo", mistake.path("id"));
        varve.run("wait");
        assertThat(holders(varve, street)).contains("cor.cor_en_" + wide, "cor.cor_en_" + mart);
        varve.database().execute("ANALYZE stg.batch_part, cor.cor_en_%s, cor.cor_en_%s".formatted(wide, mart));

        varve.run("forget", person, login);
        varve.run("wait");

        assertThat(varve.versions(wide, "id", "id, coalesce(street, '-')")).containsExactly("a|-", "b|Oak");
        assertThat(varve.rows("SELECT street FROM cor.cor_en_%s WHERE %1$s_sk > 0".formatted(mart)))
                .containsExactly("Oak");
        // The keys that a batch lists are deleted a few seconds after its load.
        VarveClient.eventually()
                .untilAsserted(() -> assertThat(holders(varve, street)).isEmpty());
        assertThat(holders(varve, login)).isEmpty();
    }

    @Test
    void anErasureReachesReadersWhoseKeysHaveAnotherTypeOrMoreParts(VarveClient varve) {
        String person = fresh("person");
        String numbered = fresh("numbered");
        String paired = fresh("paired");
        varve.apply("""
                sources: [{name: core, entities: {}}]
                entities:
                  - {title: %1$s, properties: [{name: login, key: true}, {name: number}, {name: street}]}
                  - title: %2$s
                    properties: [{name: number, type: integer, key: true}, {name: street}]
                    imports: [{name: all, source: core, from: %1$s}]
                  - title: %3$s
                    properties: [{name: number, key: true}, {name: street, key: true}]
                    imports: [{name: all, source: core, from: %1$s}]
                """.formatted(person, numbered, paired));
        varve.load(person, "login,number,street\nann,1,Elm\nbob,2,Oak\n", day(1));
        varve.run("wait", numbered);
        varve.run("wait", paired);

        varve.run("forget", person, "ann");

        for (String reader : List.of(numbered, paired)) {
            varve.run("wait", reader);
            assertThat(varve.rows("SELECT street FROM cor.cor_en_%s WHERE %1$s_sk > 0".formatted(reader)))
                    .containsExactly("Oak");
        }
    }

    @Test
    void aNarrowerKeyThatMightLetItComeBackNeedsForce(VarveClient varve) {
        String name = fresh("agent");
        String model = "entities: [{title: " + name + ", properties: [{name: id, key: true, type: %s}]}]";
        varve.apply(model.formatted("text"));
        varve.load(name, "id\n007\n8\n", day(1));
        varve.run("forget", name, "007");

        assertThat(varve.refusal("apply", varve.file(".yaml", model.formatted("integer"))))
                .contains("forgotten key", "--force");
    }

    @Test
    void theErrorsOfOtherEntitiesStay(VarveClient varve) {
        String name = Cities.entity(varve, "");
        String other = Cities.entity(varve, "");
        varve.load(name, "id,city\n1,Oslo\n", day(1));
        varve.refusal("load", other, varve.file(".csv", "id,city\n1,a\n1,b\n"));
        String before = varve.json("jobs", "--entity", other).toString();

        varve.run("forget", name, 1);

        assertThat(varve.json("jobs", "--entity", other)).hasToString(before);
    }

    @Test
    void resultsThatReachTheQueueOnlyAfterwardsDoNotQuoteTheKey(VarveClient varve) {
        String name = fresh("person");
        String key = fresh("ann");
        varve.apply("entities: [{title: " + name + ", properties: [{name: login, key: true}, {name: city}]}]");
        varve.load(name, "login,city\n" + key + ",Oslo\n", day(1));
        // As if Kafka had lost them, the messages that quote the key are marked as sent.
        varve.database().execute("""
                UPDATE cor.cor_en_%1$s SET city = 'Rome' WHERE login = '%2$s';
                CREATE FUNCTION public.%1$s() RETURNS trigger LANGUAGE plpgsql AS $$
                BEGIN
                    NEW.sent = NEW.payload ~ '%2$s';
                    RETURN NEW;
                END $$;
                CREATE TRIGGER %1$s BEFORE INSERT ON stg.outbox FOR EACH ROW EXECUTE FUNCTION public.%1$s();
                CREATE TRIGGER %1$s BEFORE INSERT ON cor.outbox FOR EACH ROW EXECUTE FUNCTION public.%1$s()""".formatted(name, key));
        StartedJob check = StartedJob.post(varve, "/api/entities/" + name + "/check", Map.of());
        StartedJob load = StartedJob.load(varve, name, "login,city\n" + key + ",a\n" + key + ",b\n", day(2));
        eventually().until(() -> holders(varve, key).containsAll(List.of("stg.outbox", "cor.outbox")));
        varve.database().execute("DROP FUNCTION public." + name + " CASCADE");

        varve.run("forget", name, key);
        varve.database().execute("UPDATE stg.outbox SET sent = false; UPDATE cor.outbox SET sent = false");
        varve.run("check", name); // which wakes both outboxes
        check.await("succeeded");
        load.await("failed");

        assertThat(varve.json("jobs", "--entity", name).toString())
                .doesNotContain(key)
                .contains("went with it");
        eventually().untilAsserted(() -> assertThat(holders(varve, key)).isEmpty());
    }

    /** The tables, views of statistics and topics that hold the text. */
    private static List<String> holders(VarveClient varve, String text) {
        String textOrBytes = text + "|" + HexFormat.of().formatHex(text.getBytes(StandardCharsets.UTF_8));
        String search = varve.rows("""
                        SELECT oid::regclass FROM pg_class
                        WHERE relkind = 'r' AND relnamespace::regnamespace::text IN ('model', 'stg', 'cls', 'cor')
                           OR relname IN ('pg_stats', 'pg_stats_ext', 'pg_stats_ext_exprs')""").stream()
                .map(table -> "SELECT '%1$s' FROM %1$s r WHERE r::text ~ '%2$s'".formatted(table, textOrBytes))
                .collect(Collectors.joining(" UNION "));
        return Stream.concat(
                        varve.rows(search).stream(),
                        Stream.of(Topic.values())
                                .map(Topic::kafkaName)
                                .filter(topic ->
                                        varve.kafka().read(topic).toString().contains(text)))
                .toList();
    }
}
