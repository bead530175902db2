package dev.varve.importworker.file.mapped;

import static dev.varve.importworker.file.TestImport.ID;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.varve.importworker.file.AtEachFileBatchSize;
import dev.varve.importworker.file.TestImport;
import org.junit.jupiter.api.Test;

class FileRowStoreTest {
    private static final String AGE = ID + ", {name: age, type: integer}";
    private static final String RULES = """
            {name: born, check: '`age` >= 0', action: fail}, {name: adult, check: '`age` >= 18', action: reject}""";

    @AtEachFileBatchSize
    void rowsOfErasedKeysNeitherFailABackfillNorCountAsRejects(int size) {
        TestImport people = new TestImport(size, AGE, "", RULES)
                .forget(5, "1")
                .forget(5, "2")
                .forget(5, "3")
                .forget(5, "4")
                .load(2, "id,age\n1,secret\n2,-1\n3,17\n4,40\n5,50\n4,41\n");

        assertThat(people.staged()).containsExactly("5|50");
        assertThat(people.batch("read, rejected, warnings")).isEqualTo("6|0|{}");
    }

    @Test
    void aRowFromAfterTheErasureStillFailsItsFile() {
        TestImport people = new TestImport(7, AGE, "").forget(5, "1");

        assertThatThrownBy(() -> people.load(6, "id,age\n1,old\n")).hasMessageContaining("'old' is not an integer");
    }

    @Test
    void aRowsOwnTimeDecidesWhetherItIsErased() {
        TestImport people = new TestImport(7, AGE, "time: since, bad_rows: reject")
                .forget(5, "1")
                .forget(5, "2")
                .load(9, "id,age,since\n1,secret,2026-01-02\n1,30,2026-01-07\n2,secret,2026-01-02\n");

        assertThat(people.staged()).containsExactly("1|30");
        assertThat(people.batch("rejected")).isEqualTo("0");
    }
}
