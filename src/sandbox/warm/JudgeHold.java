import java.io.*;
import java.lang.reflect.*;
import java.util.*;
import java.util.jar.JarFile;
import java.util.stream.*;

/**
 * Holds the JVM before any of a solution's code has run, and runs the solution in each fork.
 * Its arguments are the main class or the jar, and then the solution's own. Its native half is `hold_jvm.c`.
 */
public class JudgeHold {
    /** It keeps the place of a generator's seed. */
    private static final String PLACEHOLDER = "18446744073709551615";
    /** How many calls deep the Kotlin and Scala libraries are loaded ahead. */
    private static final int LIBRARY_DEPTH = 3;
    /** More would leave more garbage, which each fork pays for. */
    private static final int REHEARSALS = 12;

    private static final ClassLoader LOADER = ClassLoader.getSystemClassLoader();
    /** Every name and string in the solution's own classes. */
    private static final Set<String> named = new HashSet<>();

    /** What was spent until now counts towards each run. */
    private static native void noteStartUp();

    /** Returns only in a fork, with its seed. */
    private static native long hold();

    /** Ends the process if it has no other thread. Shutting the JVM down in good order would change nothing then. */
    private static native void exitIfAlone();

    public static void main(String[] words) throws Throwable {
        noteStartUp();
        String name = mainClass(words[0]);
        Method main = Class.forName(name, false, LOADER).getMethod("main", String[].class);
        if (!Modifier.isStatic(main.getModifiers())) System.exit(1);
        main.setAccessible(true);
        loadAhead(name.replace('.', '/'));
        if (mayDependOnTheJvmsLuck()) System.exit(1);
        rehearse();

        boolean mayHaveHook = named.contains("addShutdownHook");
        // Its first call links it, and the holder has other threads.
        exitIfAlone();
        String[] arguments = Arrays.copyOfRange(words, 1, words.length);
        long seed = hold();
        int last = arguments.length - 1;
        if (last >= 0 && arguments[last].equals(PLACEHOLDER)) arguments[last] = Long.toUnsignedString(seed);
        // Otherwise each fork would give its objects the same hash codes.
        for (long skipped = System.nanoTime() % 251; skipped > 0; skipped--) new Object().hashCode();
        try {
            main.invoke(null, (Object) arguments);
        } catch (InvocationTargetException thrown) {
            throw asInAColdStart(thrown.getCause(), name);
        }
        if (!mayHaveHook) exitIfAlone();
    }

    /** Takes this class's calls off the end of the stack trace. */
    private static Throwable asInAColdStart(Throwable thrown, String mainClass) {
        StackTraceElement[] calls = thrown.getStackTrace();
        int count = calls.length;
        while (count > 0 && !calls[count - 1].getClassName().equals(mainClass)) count--;
        thrown.setStackTrace(Arrays.copyOf(calls, count));
        return thrown;
    }

    private static String mainClass(String classOrJar) throws IOException {
        if (!classOrJar.endsWith(".jar")) return classOrJar;
        try (JarFile jar = new JarFile(classOrJar)) {
            return jar.getManifest().getMainAttributes().getValue("Main-Class");
        }
    }

    /** Loads and verifies the classes that the solution names, and runs none of their code. */
    private static void loadAhead(String mainClass) throws IOException {
        Map<String, Integer> depths = new HashMap<>();
        Deque<String> pending = new ArrayDeque<>();
        depths.put(mainClass, 0);
        pending.add(mainClass);
        while (!pending.isEmpty()) {
            String name = pending.remove();
            try {
                Class.forName(name.replace('/', '.'), false, LOADER).getDeclaredConstructors();
            } catch (ClassNotFoundException | LinkageError missing) {
                // The solution may never get to it.
                continue;
            }
            boolean isLibrary = name.startsWith("kotlin/") || name.startsWith("scala/");
            int depth = depths.get(name) + (isLibrary ? 1 : 0);
            if (name.startsWith("java/") || name.startsWith("javax/") || depth > LIBRARY_DEPTH) continue;
            ConstantPool pool = new ConstantPool(name);
            if (!isLibrary) named.addAll(pool.texts);
            for (String other : pool.classes) {
                if (depths.putIfAbsent(other, depth) == null) pending.add(other);
            }
        }
    }

    /** `Set.of`, `Map.of` and their like iterate in an order that is drawn once for each JVM. */
    private static boolean mayDependOnTheJvmsLuck() {
        for (String text : named) {
            boolean makesOne = text.endsWith(";)Ljava/util/Set;") || text.endsWith(";)Ljava/util/Map;");
            if (makesOne && text.startsWith("(") || text.startsWith("toUnmodifiable")) return true;
        }
        return false;
    }

    /** Has the JDK set up what the solution will use. None of this draws a random number or touches the real streams. */
    private static void rehearse() throws IOException {
        byte[] input = "12 -34 5.6 word\nline 7\n".getBytes();
        PrintStream out = new PrintStream(new BufferedOutputStream(new ByteArrayOutputStream()));
        for (int round = 0; round < REHEARSALS; round++) {
            BufferedReader reader = new BufferedReader(new InputStreamReader(new ByteArrayInputStream(input)));
            out.println(Long.parseLong(new StringTokenizer(reader.readLine()).nextToken()));
            out.println(reader.readLine().trim().split("\\s+").length);
            if (named.contains("java/util/Scanner")) {
                Scanner scanner = new Scanner(new ByteArrayInputStream(input));
                out.println(scanner.nextInt() + scanner.nextLong() + scanner.nextDouble());
                out.println(scanner.next().concat(scanner.nextLine()));
            }
            if (named.contains("printf") || named.contains("format")) out.printf("%d %s %.3f%n", round, "", 0.5);
            if (named.contains("makeConcatWithConstants")) {
                long number = round;
                out.println(round + " ");
                out.println(number + " " + number);
                out.println("#" + round + ": " + round);
                out.println(number + "\n");
            }
            if (named.contains("metafactory")) {
                int[] numbers = Arrays.stream("2 1".split(" ")).mapToInt(Integer::parseInt).sorted().toArray();
                out.println(Arrays.stream(numbers).mapToObj(String::valueOf).collect(Collectors.joining(" ")));
                new ArrayList<>(Arrays.asList(0, 1)).sort((a, b) -> numbers[a] - numbers[b]);
            }
        }
    }

    /** The names in a class file, as section 4.4 of the JVM's specification lays them out. */
    private static class ConstantPool {
        final List<String> texts = new ArrayList<>();
        final List<String> classes = new ArrayList<>();

        ConstantPool(String name) throws IOException {
            InputStream bytes = LOADER.getResourceAsStream(name.concat(".class"));
            try (DataInputStream file = new DataInputStream(new BufferedInputStream(bytes))) {
                file.readLong();
                String[] byIndex = new String[file.readUnsignedShort()];
                List<Integer> classIndexes = new ArrayList<>();
                for (int index = 1; index < byIndex.length; index++) {
                    switch (file.readByte()) {
                        case 1: byIndex[index] = file.readUTF(); texts.add(byIndex[index]); break;
                        case 7: classIndexes.add(file.readUnsignedShort()); break;
                        case 8: case 16: case 19: case 20: file.readShort(); break;
                        case 15: file.readByte(); file.readShort(); break;
                        case 5: case 6: file.readLong(); index++; break;
                        default: file.readInt();
                    }
                }
                for (int index : classIndexes) {
                    if (!byIndex[index].startsWith("[")) classes.add(byIndex[index]);
                }
            }
        }
    }
}
