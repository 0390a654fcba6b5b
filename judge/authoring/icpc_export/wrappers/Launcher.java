/**
 * Runs the problem's own program, which follows in this file, by the package format's convention.
 * Its calls of System.exit have been replaced with Launcher.exit.
 *
 * A testlib program that gives points gets two flags, WORTH and MOST. WORTH is the score of a right
 * output. MOST is what the program gives such an output, or 0 if its points do not count.
 *
 * Names are written in full, as the program's own classes and imports could hide short ones.
 */
public class Launcher {
    private static final int FAILED = 1, RIGHT = 42, WRONG = 43;
    private static final int CRASHED = 3; // testlib's _fail; Java's 1 would mean a wrong answer
    private static final double ROUNDING = 1 + 1e-5; // points may be rounded to six digits
    private static final String NUMBER = "points (\\d+(?:\\.\\d*)?(?:e[-+]?\\d+)?)(?!\\S)";
    private static final boolean VALIDATES = LauncherSettings.ROLE.equals("validator");
    private static java.nio.file.Path output, message;
    private static double worth = -1, most, share = 1;

    public static void main(String[] words) throws Exception {
        if (LauncherSettings.IS_TESTLIB && !VALIDATES) words = prepare(words);
        int code = 0;
        try {
            LauncherSettings.start(words);
        } catch (Throwable error) {
            error.printStackTrace();
            code = CRASHED;
        }
        for (Thread other; (other = otherThread()) != null; ) other.join();
        exit(code);
    }

    private static Thread otherThread() {
        for (Thread thread : Thread.getAllStackTraces().keySet())
            if (thread != Thread.currentThread() && !thread.isDaemon()) return thread;
        return null;
    }

    private static String[] prepare(String[] words) throws java.io.IOException {
        output = java.nio.file.Paths.get(words[2], "output.tmp");
        message = java.nio.file.Paths.get(words[2], "judgemessage.txt");
        if (words.length > 4) {
            worth = Double.parseDouble(words[3]);
            most = Double.parseDouble(words[4]);
        }
        if (LauncherSettings.ROLE.equals("checker")) {
            java.nio.file.Files.copy(System.in, output);
            System.setIn(java.nio.file.Files.newInputStream(output));
        }
        System.setErr(new java.io.PrintStream(message.toFile(), "UTF-8"));
        return new String[] {words[0], output.toString(), words[1]};
    }

    public static void exit(int code) {
        System.out.flush();
        System.err.flush();
        if (VALIDATES) {
            boolean isValid = code == 0 || (code == RIGHT && !LauncherSettings.IS_TESTLIB);
            code = isValid ? RIGHT : WRONG;
        } else if (LauncherSettings.IS_TESTLIB) {
            try {
                code = verdict(code, new String(java.nio.file.Files.readAllBytes(message), "UTF-8"));
                output.toFile().delete();
                if (code == RIGHT && worth >= 0) {
                    String score = String.format(java.util.Locale.ROOT, "%.9f\n", worth * share);
                    java.nio.file.Files.write(message.resolveSibling("score.txt"), score.getBytes());
                }
            } catch (java.io.IOException error) {
                code = FAILED;
            }
        }
        System.exit(code);
    }

    private static int verdict(int code, String said) {
        if (find("(?m)^partially correct \\((" + code + "|" + (code - 50) + ")\\)", said) != null)
            return FAILED;
        if (code == 0) return RIGHT;
        if (code == 1 || code == 2 || code == 4 || code == 8) return WRONG;
        String number = find("(?m)^" + NUMBER, said);
        if (number == null) number = find(NUMBER, said);
        if (code != 7 || number == null) return FAILED;
        double points = Double.parseDouble(number), part = most > 0 ? points / most : 1;
        if (points == 0) return WRONG;
        if (worth < 0 || part > ROUNDING) return FAILED;
        if (part * ROUNDING < 1) share = part;
        return RIGHT;
    }

    private static String find(String pattern, String text) {
        java.util.regex.Matcher found = java.util.regex.Pattern.compile(pattern).matcher(text);
        return found.find() ? found.group(1) : null;
    }
}
