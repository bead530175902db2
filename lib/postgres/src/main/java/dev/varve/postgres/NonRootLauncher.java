package dev.varve.postgres;

import com.sun.security.auth.module.UnixSystem;
import dev.varve.model.error.Refusal;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/**
 * PostgreSQL refuses to run as root, yet root's data folder often lies where no other user can enter. Both ways here
 * give it another user id and keep root's access to files.
 */
enum NonRootLauncher {
    /** In a user namespace root's own files appear as nobody's. */
    NAMESPACE(0, "unshare --user"),

    /** For containers, which forbid namespaces. */
    CAPABILITY(
            65_534,
            "setpriv --reuid=65534 --regid=65534 --clear-groups --securebits=+no_setuid_fixup"
                    + " --inh-caps=+dac_override --ambient-caps=+dac_override");

    private final int owner;
    private final String command;

    NonRootLauncher(int owner, String command) {
        this.owner = owner;
        this.command = command;
    }

    /** The words to put before a program, which then owns that folder. */
    static List<String> prefix(Path folder) throws IOException, InterruptedException {
        if (new UnixSystem().getUid() != 0) {
            return List.of();
        }
        for (NonRootLauncher way : values()) {
            if (way.works()) {
                way.handOver(folder);
                return List.of(way.command.split(" "));
            }
        }
        throw new Refusal("PostgreSQL can't run as root, and neither unshare nor setpriv works here."
                + " Run Varve as another user, or install util-linux.");
    }

    private boolean works() throws IOException, InterruptedException {
        return new ProcessBuilder("sh", "-c", command + " true")
                        .redirectError(ProcessBuilder.Redirect.DISCARD)
                        .start()
                        .waitFor()
                == 0;
    }

    private void handOver(Path folder) throws IOException {
        if (!Files.getAttribute(folder, "unix:uid").equals(owner)) {
            try (Stream<Path> files = Files.walk(folder)) {
                for (Path file : files.toList()) {
                    Files.setAttribute(file, "unix:uid", owner, LinkOption.NOFOLLOW_LINKS);
                }
            }
        }
    }
}
