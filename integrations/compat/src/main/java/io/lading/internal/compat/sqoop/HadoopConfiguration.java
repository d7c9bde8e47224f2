package io.lading.internal.compat.sqoop;

import io.lading.RefusedException;
import io.lading.WrongCallException;
import io.lading.internal.compat.TranslationContext;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.xml.parsers.DocumentBuilder;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.parsers.ParserConfigurationException;
import org.jspecify.annotations.Nullable;
import org.w3c.dom.Element;
import org.w3c.dom.NodeList;
import org.xml.sax.SAXException;
import org.xml.sax.helpers.DefaultHandler;

/** Hadoop's settings as a job sees them, and the file systems that they lead to. */
final class HadoopConfiguration {
    static final String RECURSIVE = "mapreduce.input.fileinputformat.input.dir.recursive";

    private static final String DEFAULT_FILE_SYSTEM = "fs.defaultFS";
    private static final Map<String, String> RENAMED =
            Map.of("fs.default.name", DEFAULT_FILE_SYSTEM, "mapred.input.dir.recursive", RECURSIVE);
    private static final Pattern ADDRESS = Pattern.compile("(?s)([A-Za-z][-+.A-Za-z0-9]+):(?://([^/]*))?(/.*)?");
    private static final Pattern VARIABLE = Pattern.compile("\\$\\{([^}]+)}");

    /** What tells the client of HDFS where a cluster is, and how to talk to it. */
    private static final Pattern FOR_CLIENT = Pattern.compile(
            "(?!.*(password|secret))(dfs\\..*|ipc\\.client\\..*|hadoop\\.(rpc\\.protection|security\\.authentication))");

    private final TranslationContext context;
    private final Map<String, String> site = new HashMap<>();
    private final Map<String, String> ofJob = new LinkedHashMap<>();
    private final Map<String, String> defined = new LinkedHashMap<>();
    private final Set<String> used = new HashSet<>();

    HadoopConfiguration(SqoopArguments arguments, TranslationContext context) {
        this.context = context;
        for (String name : List.of("core-site.xml", "mapred-site.xml")) {
            if (Files.exists(settingsFolder().resolve(name))) {
                read(settingsFolder().resolve(name), site);
            }
        }
        arguments.values("-conf").forEach(file -> read(Path.of(file), ofJob));
        String fileSystem = arguments.value("-fs");
        if (fileSystem != null) {
            ofJob.put(DEFAULT_FILE_SYSTEM, fileSystem);
        }
        for (String definition : arguments.values("-D")) {
            String[] keyAndValue = definition.split("=", 2);
            if (keyAndValue.length < 2) {
                throw new WrongCallException("-D takes KEY=VALUE.");
            }
            defined.put(RENAMED.getOrDefault(keyAndValue[0], keyAndValue[0]), keyAndValue[1]);
        }
        ofJob.putAll(defined);
    }

    Path settingsFolder() {
        String named = context.environment().getOrDefault("HADOOP_CONF_DIR", "");
        String home = context.environment().getOrDefault("HADOOP_HOME", "");
        return Path.of(!named.isEmpty() ? named : !home.isEmpty() ? home + "/etc/hadoop" : "/etc/hadoop/conf");
    }

    @Nullable
    String setting(String key) {
        used.add(key);
        String value = ofJob.getOrDefault(key, site.get(key));
        return value == null
                ? null
                : VARIABLE.matcher(value).replaceAll(match -> {
                    String name = match.group(1);
                    String meaning = name.startsWith("env.")
                            ? context.environment().get(name.substring("env.".length()))
                            : System.getProperty(name, ofJob.getOrDefault(name, site.get(name)));
                    return Matcher.quoteReplacement(Objects.requireNonNullElse(meaning, match.group()));
                });
    }

    /** What the job adds to the settings that the client finds by itself. */
    Map<String, String> clientSettings() {
        Map<String, String> settings = new TreeMap<>();
        ofJob.keySet().stream()
                .filter(FOR_CLIENT.asMatchPredicate())
                .forEach(key -> settings.put(key, Objects.requireNonNull(setting(key))));
        return settings;
    }

    List<String> withoutEffect() {
        return defined.keySet().stream()
                .filter(key -> !used.contains(key))
                .map(key -> "-D " + key)
                .toList();
    }

    /** A path of Hadoop's as {@code load} takes it. */
    String address(String path) {
        String fileSystem = Objects.requireNonNullElse(setting(DEFAULT_FILE_SYSTEM), "local")
                .strip();
        Matcher usual = ADDRESS.matcher(
                fileSystem.equals("local")
                        ? "file:///"
                        : fileSystem.contains("/") ? fileSystem : "hdfs://" + fileSystem);
        if (!usual.matches()) {
            throw new WrongCallException(
                    "-fs and " + DEFAULT_FILE_SYSTEM + " take local, or such as hdfs://host:8020.");
        }
        Matcher own = ADDRESS.matcher(path);
        boolean isWhole = own.matches();
        String scheme = (isWhole ? own : usual).group(1);
        String authority = isWhole ? Objects.toString(own.group(2), "") : "";
        String rest = isWhole ? Objects.toString(own.group(3), "/") : path;
        if (scheme.equals("file")) {
            return rest.equals("-") ? "./-" : rest;
        }
        if (authority.isEmpty() && scheme.equals(usual.group(1))) {
            authority = Objects.toString(usual.group(2), "");
        }
        String user = context.environment().getOrDefault("HADOOP_USER_NAME", System.getProperty("user.name"));
        String absolute = rest.startsWith("/") ? rest : "/user/" + user + "/" + rest;
        return scheme + "://" + authority + absolute.replaceAll("/(\\.?/)+", "/");
    }

    byte[] content(String path) {
        return context.read(address(path), clientSettings());
    }

    private static void read(Path file, Map<String, String> settings) {
        try (InputStream stream = Files.newInputStream(file)) {
            DocumentBuilderFactory factory = DocumentBuilderFactory.newDefaultNSInstance();
            factory.setFeature("http://apache.org/xml/features/disallow-doctype-decl", true);
            DocumentBuilder builder = factory.newDocumentBuilder();
            builder.setErrorHandler(new DefaultHandler());
            Element root = builder.parse(stream).getDocumentElement();
            if (root.getElementsByTagNameNS("http://www.w3.org/2001/XInclude", "include")
                            .getLength()
                    > 0) {
                throw new RefusedException(file + " includes another file, which Lading does not follow. Put the"
                        + " settings in the file itself.");
            }
            NodeList properties = root.getElementsByTagName("property");
            for (int index = 0; index < properties.getLength(); index++) {
                Element property = (Element) properties.item(index);
                String key = part(property, "name").strip();
                if (!part(property, "value").isEmpty()) {
                    settings.put(RENAMED.getOrDefault(key, key), part(property, "value"));
                }
            }
        } catch (IOException e) {
            throw new WrongCallException("Cannot read the settings file " + file + ".");
        } catch (SAXException | ParserConfigurationException e) {
            throw new WrongCallException(file + " is not a Hadoop settings file: " + e.getMessage());
        }
    }

    private static String part(Element property, String name) {
        NodeList elements = property.getElementsByTagName(name);
        return elements.getLength() == 0
                ? property.getAttribute(name)
                : elements.item(0).getTextContent();
    }
}
