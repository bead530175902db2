package dev.varve.mirrorworker.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.varve.fold.schema.Column;
import dev.varve.mirrorworker.kind.Position;
import dev.varve.mirrorworker.row.ChangedRows;
import dev.varve.mirrorworker.row.MirroredTable;
import dev.varve.mirrorworker.row.Row;
import dev.varve.mirrorworker.row.SpooledRows;
import dev.varve.mirrorworker.row.SurrogateKeySet;
import dev.varve.model.Model;
import dev.varve.platform.spool.SpoolFolder;
import dev.varve.testing.TestModels;
import io.debezium.ddl.parser.oracle.generated.PlSqlLexer;
import io.debezium.ddl.parser.oracle.generated.PlSqlParser;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import org.antlr.v4.runtime.BaseErrorListener;
import org.antlr.v4.runtime.CharStreams;
import org.antlr.v4.runtime.CommonTokenStream;
import org.antlr.v4.runtime.RecognitionException;
import org.antlr.v4.runtime.Recognizer;
import org.apache.commons.lang3.StringUtils;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** No Oracle server runs in CI, so a parser reads each statement that a copy's whole life sends. */
class OracleStatementsTest {
    private static final Model FIRST = TestModels.of("""
            entities:
              - title: Order
                properties:
                  - {name: code, key: true}
                  - {name: note}
                  - {name: größe, type: decimal}
                  - {name: rowid, type: integer}
                  - {name: date, type: date}
                  - {name: open, type: boolean}
            """);

    @TempDir
    Path folder;

    private final RecordingOracle oracle = new RecordingOracle();
    private final SqlDialect dialect = new OracleDialect("cor");
    private final TargetConnection connection = new TargetConnection(oracle.connection());
    private final TargetTable copy = new TargetTable(connection, new TableSql(dialect, "order"));
    private MirroredTable table = new MirroredTable(FIRST, FIRST.entity("order").orElseThrow());
    private Position position;

    @AfterEach
    void close() {
        connection.close();
    }

    @Test
    void eachStatementParses() {
        // The grammar takes only a word or a text as a session parameter's value, though Oracle takes a number too.
        dialect.sessionSettings().forEach(setting -> connection.execute(setting.replaceAll("\\d+", "'$0'")));
        dialect.checkPlace(connection);
        dialect.missingRights(connection);
        replace(Map.of("code", "a"));
        try (SpooledRows rows = spool(Map.of("code", "b"))) {
            assertThat(copy.apply(new ChangedRows(SurrogateKeySet.of(1), rows), rows.extents(), position, position))
                    .isTrue();
        }
        copy.read(table, row -> {});
        replace(Map.of("code", "c".repeat(400), "note", "n".repeat(2000)));
        Model next = TestModels.plan(FIRST, """
                entities:
                  - title: Order
                    properties: [{name: code, key: true}, {name: text, was: note}, {name: date, type: timestamp}]
                """).next();
        table = new MirroredTable(next, next.entity("order").orElseThrow());
        replace(Map.of("code", "a"));
        copy.drop(position);

        assertThat(String.join("\n", oracle.statements))
                .contains(
                        "\"GRÖßE\" NUMBER",
                        "\"ROWID_\" NUMBER(19)",
                        "MODIFY (\"CODE\" VARCHAR2(4000 BYTE))",
                        "CLOB NULL)")
                .contains("RENAME TO", "RENAME COLUMN", "DROP COLUMN", "= NULL", "DROP INDEX", "PURGE", "TO_CHAR")
                .contains("SET \"CODE\" = ?", "\"ORDER_SK\" IN (?", "OR EXISTS (");
        assertThat(oracle.statements.stream().distinct().flatMap(sql -> syntaxErrors(sql).stream()))
                .isEmpty();
        assertThat(syntaxErrors("ALTER TABLE t ALTER COLUMN a TYPE DATE")).isNotEmpty();
    }

    @Test
    void refusesWhatOracleWouldChange() {
        replace(Map.of("code", "a", "größe", new BigDecimal("1e100"), "date", LocalDate.of(1582, 10, 4)));
        assertThatThrownBy(() -> replace(Map.of("code", "a", "größe", new BigDecimal("0." + "1".repeat(39)))))
                .hasMessageContainingAll("größe", "39 significant digits");
        assertThatThrownBy(() -> replace(Map.of("code", "a", "größe", new BigDecimal("1e-131"))))
                .hasMessageContaining("range");
        assertThatThrownBy(() -> replace(Map.of("code", "a", "date", LocalDate.of(1582, 10, 5))))
                .hasMessageContainingAll("'date'", "calendar");
    }

    @Test
    void aColumnIsNotMadeAnewWhileItMayHaveAPolicy() {
        replace(Map.of("code", "a"));
        Map<String, Object> longNote = Map.of("code", "a", "note", "n".repeat(2000));

        oracle.policies.put("user_sec_relevant_cols", Set.of("NOTE"));
        expectRefusal(longNote, "would lose its VPD policy");
        oracle.policies.put("user_sec_relevant_cols", Set.of("CODE"));
        oracle.policies.put("redaction_columns", Set.of("NOTE"));
        expectRefusal(longNote, "would lose its redaction policy");
        oracle.policies.remove("redaction_columns");
        expectRefusal(longNote, "Grant its user SELECT ON sys.redaction_columns");
        replace(Map.of("code", "c".repeat(400)));
        assertThat(oracle.statements).noneMatch(sql -> sql.contains("DROP COLUMN"));

        oracle.policies.put("redaction_columns", Set.of("CODE"));
        replace(longNote);
        assertThat(oracle.statements).anyMatch(sql -> sql.endsWith("DROP COLUMN \"NOTE\""));
    }

    @Test
    void anEmptyTextIsExpectedBackAsNull() {
        assertThat(dialect.asStored(table, row(Map.of("code", " ", "note", ""))))
                .isEqualTo(row(Map.of("code", " ")));
    }

    private void expectRefusal(Map<String, Object> values, String words) {
        assertThatThrownBy(() -> replace(values)).hasMessageContainingAll("the column NOTE", words);
        position = copy.position().orElseThrow();
    }

    private void replace(Map<String, Object> values) {
        Position next = new Position(
                new UUID(0, 0), table.entity().id(), 0, UUID.randomUUID(), table.shape(), 1, Instant.EPOCH);
        try (SpooledRows rows = spool(values)) {
            copy.replace(rows, ColumnSizes.neededBy(rows, dialect), position, next);
        }
        position = next;
    }

    private SpooledRows spool(Map<String, Object> values) {
        return SpooledRows.of(table, List.of(row(values)).iterator(), new SpoolFolder(folder));
    }

    private Row row(Map<String, Object> values) {
        return table.row(table.columns().stream()
                .map(column -> column.role() == Column.Role.SURROGATE_KEY ? 1L : values.get(column.name()))
                .toArray());
    }

    private static List<String> syntaxErrors(String sql) {
        List<String> errors = new ArrayList<>();
        BaseErrorListener listener = new BaseErrorListener() {
            @Override
            public void syntaxError(
                    Recognizer<?, ?> by, Object symbol, int line, int column, String message, RecognitionException e) {
                errors.add(line + ":" + column + " " + StringUtils.abbreviate(message, 100) + " in " + sql);
            }
        };
        // The lexer knows keywords only in capitals.
        PlSqlLexer lexer = new PlSqlLexer(CharStreams.fromString(sql.toUpperCase(Locale.ROOT) + ";"));
        PlSqlParser parser = new PlSqlParser(new CommonTokenStream(lexer));
        for (Recognizer<?, ?> recognizer : List.of(lexer, parser)) {
            recognizer.removeErrorListeners();
            recognizer.addErrorListener(listener);
        }
        parser.sql_script();
        return errors;
    }
}
