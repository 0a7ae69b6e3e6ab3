package doctor

import (
	"regexp"
	"strings"
)

// causes tell troubles apart by the words of the launch and of ssh. The first that matches counts.
var causes = []struct {
	words *regexp.Regexp
	Finding
}{
	{regexp.MustCompile(`runs flopdeck .*, but`), problem("It runs another version of flopdeck.",
		"Install one build on all hosts. `flopdeck --version` names it.")},
	{regexp.MustCompile(`this flopdeck is for|does not run there|exec format error`), problem("This build of flopdeck cannot run there.",
		"Build this version for the host's system and architecture, and pass it with `--binary FILE` or put it on the PATH there.")},
	{regexp.MustCompile(`nats.* cannot be reached`), problem("flopdeck starts there, but cannot reach the NATS server of the run.",
		"Fix the port with `--rendezvous :4333`, and open it on this machine: `sudo ufw allow 4333/tcp` or `sudo firewall-cmd --add-port=4333/tcp`.\n"+
			"Behind NAT, give an address that the hosts reach: `--rendezvous ADDRESS:4333`. With `--nats`, check that cluster's address and firewall.")},
	{regexp.MustCompile(`host key|host identification`), problem("ssh does not trust its host key.",
		"Run `ssh "+someHost+" true`, and check the fingerprint. After a reinstall, `ssh-keygen -R "+someHost+"` first.")},
	{regexp.MustCompile(`permission denied \(|authentication failures`), problem("ssh cannot log in without a password.",
		"`ssh-copy-id "+someHost+"`, and `ssh-add` if the key has a passphrase. Another user name goes in ~/.ssh/config.")},
	{regexp.MustCompile(`could not resolve`), problem("ssh cannot resolve its name.",
		"Check the spelling, or give its address in /etc/hosts or as `HostName` in ~/.ssh/config.")},
	{regexp.MustCompile(`connect to host .*refused`), problem("It refuses ssh's connection.",
		"On it, `sudo systemctl enable --now ssh` (sshd on Red Hat). Another port goes in ~/.ssh/config.")},
	{regexp.MustCompile(`connect to host|banner exchange`), problem("ssh cannot reach it.",
		"Check that it is on and plugged in, and that its firewall admits ssh: `ssh -v "+someHost+" true` shows where that stops.")},
	{regexp.MustCompile(`^rank .*has not joined within`), problem("A task of the launcher did not join in time.",
		"Its own message, if any, says why. If tasks start slowly, pass `--join-timeout 60s`.\n"+
			"If a firewall stands between the hosts, pass `--rendezvous HOST:4333` with the host of rank 0, and open that port there.")},
	{regexp.MustCompile(`has not joined within`), problem("It did not join in time, and gave no reason.",
		"If `ssh "+someHost+" true` is slow or hangs, mend that or pass `--join-timeout 60s`.\n"+
			"Otherwise a firewall may drop its connection to NATS: pass `--rendezvous :4333`, and open that port on this machine.")},
	{regexp.MustCompile(`did not join`), problem("flopdeck could not be started there.",
		"`ssh "+someHost+" true` must succeed without a question, and the home folder there must be writable and allow programs to run.")},
}

// hint is the advice that a launch adds to some troubles, and that their remedies here replace.
var hint = regexp.MustCompile("\n\\s*(Run `ssh|flopdeck cannot ask|The host must be able).*")

func (a Absence) finding() Finding {
	seen := strings.Join(strings.Fields(hint.ReplaceAllString(a.Trouble, "")), " ")
	for _, cause := range causes {
		if cause.words.MatchString(strings.ToLower(seen)) {
			return cause.seeing("%s", seen)
		}
	}
	return problem("It dropped out of the examination.", "Look for a crash, a lack of memory or a lost link in `sudo dmesg | tail` there.").seeing("%s", seen)
}
