package dev.varve.events;

import static dev.varve.events.Fixtures.change;
import static dev.varve.events.Fixtures.envelope;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

class LogPositionsTest {
    @Test
    void postgresOrdersByCommitAndThenByChange() {
        assertAscending(
                position("r", postgres(null, 500)),
                position("r", postgres(null, 501)),
                position("u", postgres(null, 480)),
                position("u", postgres(600L, 90)),
                position("u", postgres(600L, 1000)),
                position("u", postgres(1100L, 700)),
                position("u", postgres(1L << 40, 1)));
    }

    @Test
    void anOldPostgresConnectorHasOnlyTheChange() {
        assertAscending(position("r", "{'lsn':9}"), position("u", "{'lsn':10}"), position("u", "{'lsn':256}"));
    }

    @Test
    void mysqlOrdersByTheFilesNumber() {
        assertAscending(
                position("u", "{'file':'db.1-bin.999999','pos':4,'row':0,'sequence':null}"),
                position("u", "{'file':'db.1-bin.999999','pos':4,'row':1}"),
                position("u", "{'file':'db.1-bin.999999','pos':4000000000,'row':0}"),
                position("u", "{'file':'db.1-bin.1000000','pos':4,'row':0}"));
    }

    @Test
    void mariaDbWithoutPositionsOrdersByTransaction() {
        assertAscending(
                position("r", "{'file':'bin.000001','pos':900,'row':0,'gtid':null}"),
                position("u", "{'file':'bin.000001','pos':-50,'row':3,'gtid':'0-1-9'}"),
                position("u", "{'file':'bin.000001','pos':-80,'row':0,'gtid':'0-1-10'}"),
                position("u", "{'file':'bin.000002','pos':-90,'row':0,'gtid':'0-1-11'}"));
        assertThat(position("u", "{'file':'bin.000001','pos':-50,'gtid':null}")).isNull();
    }

    @Test
    void sqlServerOrdersByCommitChangeAndSerialNumber() {
        String source = "{'commit_lsn':'%s','change_lsn':'%s','event_serial_no':%d}";
        assertAscending(
                position("r", "{'commit_lsn':'00000027:00000758:0005','change_lsn':null,'event_serial_no':null}"),
                position("u", source.formatted("00000027:00000758:0005", "00000027:00000758:0003", 1)),
                position("u", source.formatted("00000027:00000758:0005", "00000027:00000758:0003", 2)),
                position("u", source.formatted("00000027:00000758:0005", "00000027:00000758:0004", 1)),
                position("u", source.formatted("00000027:00000ac0:0001", "00000026:00000001:0001", 1)));
    }

    @Test
    void oracleOrdersByCommit() {
        assertAscending(
                position("r", "{'scn':'999','commit_scn':null}"),
                position("u", "{'scn':'990','commit_scn':'1000','txSeq':1}"),
                position("u", "{'scn':'990','commit_scn':'1000','txSeq':2}"),
                position("u", "{'scn':'995','commit_scn':'1000'}"),
                position("u", "{'scn':'900','commit_scn':'18446744073709551615'}"));
    }

    @Test
    void aSnapshotWithoutAPositionPrecedesEveryChange() {
        assertAscending(
                position("r", "{'snapshot':'incremental','lsn':null,'sequence':null,'ts_ms':5}"),
                position("u", "{'lsn':1}"));
        assertThat(position("r", "{'file':'','pos':0,'ts_ms':0}")).isNull();
    }

    @Test
    void anUnknownFormIsNoPosition() {
        assertThat(List.of("{}", "{'lsn':'0/16B3748'}", "{'commit_lsn':'ab'}", "{'vgtid':'[]','sequence':'[]'}"))
                .allSatisfy(source -> assertThat(position("u", source)).isNull());
    }

    private static String postgres(Long commit, long lsn) {
        String first = commit == null ? "null" : "\\'" + commit + "\\'";
        return "{'lsn':%d,'sequence':'[%s,\\'%d\\']'}".formatted(lsn, first, lsn);
    }

    private static byte[] position(String op, String source) {
        return change(null, envelope(op, "{'id':1}", source)).position();
    }

    private static void assertAscending(byte[]... positions) {
        assertThat(Arrays.asList(positions)).doesNotContainNull();
        for (int i = 1; i < positions.length; i++) {
            assertThat(Arrays.compareUnsigned(positions[i - 1], positions[i]))
                    .as("position %d", i)
                    .isNegative();
        }
    }
}
