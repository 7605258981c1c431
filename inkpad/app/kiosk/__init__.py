"""The kiosk: the app's screens, for one stranger after another."""
