package dev.varve.e2e.file;

import static dev.varve.e2e.file.FileEntities.ID;
import static dev.varve.e2e.harness.VarveClient.day;
import static org.assertj.core.api.Assertions.assertThat;

import dev.varve.e2e.harness.SharedVarve;
import dev.varve.e2e.harness.VarveClient;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** Files whose times were written in another zone than UTC. */
@ExtendWith(SharedVarve.class)
class FileTimezoneTest {

    private final VarveClient varve;
    private final FileEntities entities;

    FileTimezoneTest(VarveClient varve) {
        this.varve = varve;
        this.entities = new FileEntities(varve);
    }

    @Test
    void cellsTimeColumnsAndExpressionsAreReadInTheZoneOnce() {
        String entity = entities.make(ID + """
                        , {name: seen, type: timestamp}, {name: sent, type: timestamp}, {name: day, type: date}, \
                        {name: built, type: timestamp}, {name: copy, type: timestamp, expression: '`seen`'}""", """
                time: changed, mappings: {sent: {column: sent, unit: s}, \
                built: {expression: "`day` + ' ' + `hour`"}}""", "", "timezone: Europe/Oslo, date_format: '%d/%m/%Y %H:%M'");

        varve.load(entity, """
                id,changed,seen,sent,day,hour
                1,01/01/2026,2026-01-01T12:00+03:00,60,2026-01-01,08:00
                1,01/07/2026,01/07/2026 12:00,60,2026-07-01,08:00
                """, day(300));

        assertThat(entities.versions(entity, "seen, copy, sent, day, built, bg_validtotimestamp"))
                .containsExactly(
                        "2026-01-01 09:00:00|2026-01-01 09:00:00|1970-01-01 00:01:00|2026-01-01|2026-01-01 07:00:00|2026-06-30 22:00:00",
                        "2026-07-01 10:00:00|2026-07-01 10:00:00|1970-01-01 00:01:00|2026-07-01|2026-07-01 06:00:00|9999-12-31 00:00:00");
    }
}
