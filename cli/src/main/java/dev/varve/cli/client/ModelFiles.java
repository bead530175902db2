package dev.varve.cli.client;

import com.google.common.io.CharStreams;
import dev.varve.model.error.Refusal;
import dev.varve.protocol.api.ApiLimits;
import dev.varve.protocol.api.Requests;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.snakeyaml.engine.v2.api.YamlUnicodeReader;

/** Reads a model file, or a folder of them, into the request for a plan or an apply. */
public final class ModelFiles {
    private ModelFiles() {}

    /** Of the environment, only the variables that the files mention leave this process. */
    public static Requests.Apply read(Path path, Map<String, String> environment, boolean force) {
        DataFile.checkReadable(path);
        List<Requests.Apply.File> files = (Files.isDirectory(path) ? inFolder(path) : List.of(path))
                .stream()
                        .map(file -> new Requests.Apply.File(file.toString(), text(file)))
                        .toList();
        Map<String, String> variables = new HashMap<>(environment);
        variables
                .keySet()
                .removeIf(name -> files.stream().noneMatch(file -> file.text().contains("${" + name + "}")));
        return new Requests.Apply(files, variables, force, null);
    }

    private static List<Path> inFolder(Path folder) {
        try (Stream<Path> all = Files.walk(folder, FileVisitOption.FOLLOW_LINKS)) {
            List<Path> files = all.filter(file -> isModel(folder.relativize(file)) && Files.isRegularFile(file))
                    .sorted()
                    .toList();
            if (files.isEmpty()) {
                throw new Refusal(folder + " holds no .yaml or .yml file.");
            }
            return files;
        } catch (IOException | UncheckedIOException e) {
            throw new Refusal(folder + " can't be read: " + e.getMessage());
        }
    }

    /** Hidden files and folders belong to editors and other tools. */
    private static boolean isModel(Path relative) {
        for (Path part : relative) {
            if (part.toString().startsWith(".")) {
                return false;
            }
        }
        String name = relative.toString().toLowerCase(Locale.ROOT);
        return name.endsWith(".yaml") || name.endsWith(".yml");
    }

    private static String text(Path file) {
        DataFile.checkReadable(file);
        try (InputStream in = Files.newInputStream(file)) {
            byte[] bytes = in.readNBytes(ApiLimits.BODY_BYTES + 1);
            if (bytes.length > ApiLimits.BODY_BYTES) {
                throw new Refusal(file + " is past the limit of " + (ApiLimits.BODY_BYTES >> 20) + " MB for a model.");
            }
            return CharStreams.toString(new YamlUnicodeReader(new ByteArrayInputStream(bytes)));
        } catch (CharacterCodingException e) {
            throw new Refusal(file + " is not UTF-8 text. Save it as UTF-8.");
        } catch (IOException e) {
            throw new Refusal(file + " can't be read: " + e.getMessage());
        }
    }
}
