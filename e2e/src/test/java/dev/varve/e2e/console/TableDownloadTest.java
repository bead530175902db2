package dev.varve.e2e.console;

import static dev.varve.e2e.harness.VarveClient.day;
import static dev.varve.e2e.harness.VarveClient.fresh;
import static org.assertj.core.api.Assertions.assertThat;

import dev.varve.cli.Varve;
import dev.varve.e2e.harness.SharedVarve;
import dev.varve.e2e.harness.VarveClient;
import java.io.BufferedReader;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.net.http.HttpClient;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** A download that takes its time holds one state of the table, and keeps neither loads nor pages waiting. */
@ExtendWith(SharedVarve.class)
class TableDownloadTest {
    /** With their notes, far more than the sockets' buffers hold. */
    private static final int ROWS = 6000;

    private final VarveClient varve;
    private final String slug = fresh("account");

    TableDownloadTest(VarveClient varve) {
        this.varve = varve;
    }

    @Test
    void aLoadDuringADownloadDoesNotShowInIt() throws Exception {
        varve.apply("""
                sources: [{name: %1$s, files: {}}]
                entities:
                  - title: %1$s
                    properties: [{name: id, type: integer, key: true}, {name: note}]
                    imports: [{name: main, source: %1$s, from: a.csv}]
                """.formatted(slug));
        String note = "n".repeat(4000);
        String rows = IntStream.rangeClosed(1, ROWS)
                .mapToObj(id -> id + "," + note + "\n")
                .collect(Collectors.joining());
        varve.load(slug, "id,note\n" + rows, day(1));

        List<InputStream> others = new ArrayList<>();
        try (BufferedReader file =
                new BufferedReader(new InputStreamReader(download().body(), StandardCharsets.UTF_8))) {
            varve.load(slug, "id,note\n" + ROWS + ",changed\n", day(2), "--no-clear");
            while (others.size() < 4) {
                others.add(download().body());
            }
            assertThat(varve.get(path()).body()).contains("5 downloads already");

            List<String> lines = file.lines().toList();
            assertThat(lines.size()).isEqualTo(1 + ROWS);
            assertThat(lines.get(ROWS)).endsWith(note + "\"");
        } finally {
            for (InputStream other : others) {
                other.close();
            }
        }

        VarveClient.eventually()
                .until(() -> varve.rows("SELECT pid FROM pg_locks WHERE relation = 'cor.cor_en_" + slug + "'::regclass")
                        .isEmpty());
        aFailureMidwayBreaksTheAnswerOff();
        assertThat(varve.get(path() + "?q=changed").body()).contains("\"" + ROWS + "\",\"changed\"");
    }

    /** The command's reader ends the database session behind the answer when the first rows arrive. */
    private void aFailureMidwayBreaksTheAnswerOff() {
        ByteArrayOutputStream err = new ByteArrayOutputStream();
        ByteArrayOutputStream out = new ByteArrayOutputStream() {
            @Override
            public synchronized void write(byte[] bytes, int offset, int length) {
                if (size() == 0) {
                    varve.rows(
                            "SELECT pg_terminate_backend(pid) FROM pg_locks WHERE relation = 'cor.cor_en_%s'::regclass"
                                    .formatted(slug));
                }
                super.write(bytes, offset, length);
            }
        };

        assertThat(Varve.run(varve.environment(), out, err, "rows", slug)).isOne();
        assertThat(err.toString(StandardCharsets.UTF_8)).contains("broke off after");
        assertThat(out.toString(StandardCharsets.UTF_8).lines().reduce((earlier, later) -> later))
                .hasValue("\"error: the rows break off here");
    }

    private HttpResponse<InputStream> download() throws IOException, InterruptedException {
        HttpClient client =
                HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
        return client.send(varve.request(path()).build(), HttpResponse.BodyHandlers.ofInputStream());
    }

    private String path() {
        return "/history/" + slug + "/rows.csv";
    }
}
