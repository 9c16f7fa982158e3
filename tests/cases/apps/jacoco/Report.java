import java.io.File;
import java.util.*;
import org.jacoco.core.analysis.*;
import org.jacoco.core.tools.ExecFileLoader;

public class Report {
    static String of(ICounter counter) { return counter.getCoveredCount() + "/" + counter.getTotalCount(); }

    public static void main(String[] args) throws Exception {
        ExecFileLoader data = new ExecFileLoader();
        data.load(new File(args[0]));
        CoverageBuilder coverage = new CoverageBuilder();
        new Analyzer(data.getExecutionDataStore(), coverage).analyzeAll(new File(args[1]));
        System.out.println(data.getSessionInfoStore().getInfos().size() + " runs");
        List<IClassCoverage> classes = new ArrayList<>(coverage.getClasses());
        classes.sort(Comparator.comparing(IClassCoverage::getName));
        for (IClassCoverage c : classes) {
            System.out.println(c.getName() + ": instructions " + of(c.getInstructionCounter()) + ", branches " + of(c.getBranchCounter()));
            for (int number = c.getFirstLine(); number <= c.getLastLine(); number++) {
                ILine line = c.getLine(number);
                if (line.getStatus() != ICounter.EMPTY) {
                    System.out.println("  " + number + ": " + of(line.getInstructionCounter()) + " " + of(line.getBranchCounter()));
                }
            }
        }
    }
}
