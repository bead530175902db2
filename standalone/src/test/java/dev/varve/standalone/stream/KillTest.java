package dev.varve.standalone.stream;

import static dev.varve.standalone.stream.ReadingTest.city;
import static dev.varve.standalone.stream.Streamed.CITY;
import static org.assertj.core.api.Assertions.assertThat;

import dev.varve.standalone.harness.Event;
import dev.varve.standalone.harness.Varve;
import dev.varve.standalone.harness.VarveProcess;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class KillTest {
    @Test
    void aKillLosesAndDoublesNoEventAndAPauseOutlivesIt() throws Exception {
        try (VarveProcess process = VarveProcess.started()) {
            Varve varve = process.varve();
            Streamed running = Streamed.of(varve, CITY, "");
            Streamed paused = Streamed.of(varve, CITY, "");
            varve.run("pause", paused.name());
            paused.produce(city(1, "Oslo", 1));
            running.createTopic(3);
            running.produce(IntStream.range(0, 20_000)
                    .mapToObj(n -> n % 1000 == 0 ? new Event(null, "{not json") : city(n % 5000, "city " + n, 1 + n))
                    .toArray(Event[]::new));

            process.kill();
            process.start();

            assertThat(varve.refusal("wait")).contains(paused.name(), "Paused");
            assertThat(running.versions("id")).hasSize(19_980);
            assertThat(running.job().path("read").asLong()).isEqualTo(20_000);
            assertThat(running.job().path("rejected").asLong()).isEqualTo(20);
            assertThat(paused.current("id")).isEmpty();

            varve.run("resume", paused.name());
            varve.run("wait");
            assertThat(paused.current("id")).containsExactly("1");
        }
    }
}
