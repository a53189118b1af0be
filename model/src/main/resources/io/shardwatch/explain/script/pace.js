const balancerSettings = () => (followBalancer && config.settings.findOne({_id: "balancer"})) || {};
function isInWindow({start, stop}) {
  const clock = db.hello().localTime.toLocaleTimeString("en-GB", {timeZone: windowTimeZone});
  const [now, from, until] = [clock, start, stop].map((time) => 60 * time.split(":")[0] + Number(time.split(":")[1]));
  return from <= until ? from <= now && now < until : from <= now || now < until;
}
// The window is read again each time, so a change to it takes effect at once.
function awaitWindow() {
  for (let said = false; ; said = true, sleep(5000)) {
    const hours = balancerSettings().activeWindow;
    if (!hours || isInWindow(hours)) return;
    const what = `the balancer's window, from ${hours.start} to ${hours.stop} in ${windowTimeZone}. To move outside it, set followBalancer to false.`;
    if (!said) say(`${dryRun ? "Would wait" : "Waiting"} for ${what}`);
    if (dryRun) return;
  }
}
function throttles() {
  const {_secondaryThrottle: throttle, _waitForDelete: waits} = balancerSettings();
  return {
    ...(throttle && {secondaryThrottle: true}),
    ...(throttle?.w !== undefined && {writeConcern: throttle}),
    ...(waits && {waitForDelete: true}),
  };
}
