package dev.varve.e2e.file;

import static dev.varve.e2e.file.FileEntities.ID;
import static dev.varve.e2e.harness.VarveClient.day;
import static org.assertj.core.api.Assertions.assertThat;

import dev.varve.e2e.harness.SharedVarve;
import dev.varve.e2e.harness.VarveClient;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** What an import remembers of its columns' forms. */
@ExtendWith(SharedVarve.class)
class FormMemoryTest {
    private static final String SINCE = ID + ", {name: since, type: date}";
    private static final String DAY_FIRST = "id,since\n1,25/03/2026\n";
    private static final String AMBIGUOUS = "id,since\n2,05/04/2026\n";

    private final VarveClient varve;
    private final FileEntities entities;

    FormMemoryTest(VarveClient varve) {
        this.varve = varve;
        this.entities = new FileEntities(varve);
    }

    @Test
    void onlyALoadThatSettledAFormItselfAndStillCountsTeachesIt() {
        String entity = entities.make(SINCE, "");
        varve.load(entity, DAY_FIRST, day(1), "--dry-run");
        assertThat(refusal(entity, DAY_FIRST + "x,26/03/2026\n")).contains("bad row");
        assertThat(refusal(entity, AMBIGUOUS)).contains("no other row tells which");

        long teacher = varve.load(entity, DAY_FIRST, day(1)).path("id").asLong();
        varve.run("undo", teacher, "--dry-run");
        varve.load(entity, AMBIGUOUS, day(2));
        assertThat(entities.current(entity, "since")).containsExactly("2026-03-25", "2026-04-05");
        assertThat(refusal(entity, "id,since\n3,03/25/2026\n")).contains("job " + teacher, "date_format");

        varve.run("undo", teacher);
        assertThat(refusal(entity, AMBIGUOUS)).contains("no other row tells which");
    }

    @Test
    void aFormSurvivesTheRenamingOfItsPropertyOrHeader() {
        String entity = VarveClient.fresh("e");
        String model = """
                sources: [{name: %1$s, files: {}}]
                entities:
                  - title: %1$s
                    properties: [%2$s, {type: date, %3$s}]
                    imports: [{name: main, source: %1$s, from: main.csv, mappings: {%4$s}}]
                """;
        varve.apply(model.formatted(entity, ID, "name: since", ""));
        varve.load(entity, DAY_FIRST, day(1));

        varve.apply(model.formatted(entity, ID, "name: opened, was: since", ""));
        varve.load(entity, "id,Opened\n2,05/04/2026\n", day(2));
        varve.apply(model.formatted(entity, ID, "name: opened", "opened: {column: [start, since]}"));
        varve.load(entity, "id,start\n3,06/04/2026\n", day(3));

        assertThat(entities.current(entity, "opened")).containsExactly("2026-03-25", "2026-04-05", "2026-04-06");
    }

    @Test
    void timeSortAndJoinedColumnsEachKeepTheirOwn() {
        String entity = entities.make(ID + ", {name: price, type: decimal}", """
                time: changed, deduplicate: {order_by: [edited desc]}, mappings: {price: list.price}, \
                joins: [{from: list.csv, as: list, left: item, right: item}]""");
        String header = "id,item,changed,edited\n";
        varve.load(entity, header + "1,a,25/03/2026,03/25/2026\n", day(200), list("a;1,5\n"));

        varve.load(
                entity,
                header + "1,a,05/04/2026,01/02/2026\n1,b,05/04/2026,02/01/2026\n",
                day(201),
                list("a;1.000\nb;2.000\n"));

        assertThat(entities.versions(entity, "price, bg_validtotimestamp::date"))
                .containsExactly("1.5|2026-04-05", "2000|9999-12-31");
        Path otherOrder = varve.file(".csv", header + "1,a,06/04/2026,25/03/2026\n");
        assertThat(varve.refusal("load", entity, otherOrder, list("a;1\n"))).contains("column edited", "date_format");
    }

    private String list(String rows) {
        return "--with=list=" + varve.file(".csv", "item;price\n" + rows);
    }

    private String refusal(String entity, String csv) {
        return varve.refusal("load", entity, varve.file(".csv", csv));
    }
}
