package dev.varve.e2e.file;

import static dev.varve.e2e.file.FileEntities.CITY;
import static dev.varve.e2e.harness.VarveClient.day;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.varve.e2e.harness.SharedVarve;
import dev.varve.e2e.harness.VarveClient;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Joins that multiply rows. */
@ExtendWith(SharedVarve.class)
class JoinLimitTest {
    private static final String JOIN = "joins: [{from: other.csv, as: other, left: kind, right: kind}]";

    private final VarveClient varve;
    private final FileEntities entities;

    JoinLimitTest(VarveClient varve) {
        this.varve = varve;
        this.entities = new FileEntities(varve);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            mode: merge                   | 20000 | would repeat the row's key
            deduplicate: {order_by: [id]} | 20000 | 400,000,000 rows, and the limit for these files is 1,000,000
            bad_rows: reject              | 200   | 40,000 rows, and the limit for these files is 10,000
            """)
    void aManyToManyJoinIsRefusedBeforeItsProductIsMade(String options, int count, String cause) {
        String entity = entities.make(CITY, JOIN + ", " + options);
        String rows = IntStream.rangeClosed(1, count)
                .mapToObj(id -> id + ",Oslo,same\n")
                .collect(joining("", "id,city,kind\n", ""));

        assertThat(varve.refusal("load", entity, varve.file(".csv", rows), other(rows)))
                .contains("line 2 (key id '1'): the join other finds", "kind 'same'", cause, "unique in other");
    }

    @Test
    void partnersMayBringKeysOfTheirOwn() {
        String entity = entities.make(CITY, JOIN + ", mappings: {id: other.id}");
        varve.load(entity, "kind,city\na,Oslo\n", day(1), other("id,kind\n1,a\n2,a\n"));
        assertThat(entities.current(entity, "id, city")).containsExactly("1|Oslo", "2|Oslo");
    }

    @Test
    void aFewRepeatedPartnersAreRejected() {
        String entity = entities.make(CITY, JOIN + ", bad_rows: reject, mappings: {city: other.city}");
        varve.load(entity, "id,kind\n1,a\n2,b\n", day(1), other("kind,city\na,Oslo\nb,Biel\nb,Bienne\n"));
        assertThat(entities.current(entity, "id, city")).containsExactly("1|Oslo");
    }

    @Test
    void partnersOfRowsThatAnInnerJoinLeavesOutDoNotCount() {
        String entity = entities.make(CITY, """
                mappings: {city: other.city}, joins: [{from: open.csv, as: open, left: id, right: id, type: inner}, \
                {from: other.csv, as: other, left: kind, right: kind}]""");
        varve.load(
                entity,
                "id,kind\n1,a\n2,b\n",
                day(1),
                "--with=open=" + varve.file(".csv", "id\n1\n"),
                other("kind,city\na,Oslo\nb,Biel\nb,Bienne\n"));
        assertThat(entities.current(entity, "id, city")).containsExactly("1|Oslo");
    }

    private String other(String content) {
        return "--with=other=" + varve.file(".csv", content);
    }
}
